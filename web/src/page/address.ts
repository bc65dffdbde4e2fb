// Keeps the page's address and the viewer's link in step, so that links and Back work.
import type { NetloupeViewer } from "../netloupe.ts";

export function syncAddress(viewer: NetloupeViewer): void {
  /** The viewer's query as it was when the address last agreed with it. */
  let agreed = "";
  /** While a link opens, a change corrects it, and must not become a step for Back. */
  let isOpeningLink = false;

  function read() {
    const { src } = viewer;
    viewer.query = location.search;
    agreed = viewer.query;
    isOpeningLink = viewer.src !== "" && viewer.src !== src;
  }

  function write() {
    if (viewer.query === agreed) return;
    // Parameters that aren't the viewer's stay.
    const address = new URL(location.href);
    const query = new URLSearchParams(viewer.query);
    for (const [name] of [...new URLSearchParams(agreed), ...query])
      address.searchParams.delete(name);
    for (const [name, value] of query) address.searchParams.append(name, value);
    agreed = viewer.query;
    history[isOpeningLink ? "replaceState" : "pushState"](null, "", address);
  }

  function settle() {
    write();
    isOpeningLink = false;
  }

  read();
  addEventListener("popstate", read);
  new MutationObserver(write).observe(viewer, { attributes: true });
  viewer.addEventListener("load", settle);
  viewer.addEventListener("error", settle);
}
