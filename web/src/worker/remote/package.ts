// A Core ML package is a folder. A server can't list one, so its manifest says where the model is.
import { neighbourUrl } from "../links.ts";
import { request } from "./http.ts";

interface Manifest {
  rootModelIdentifier: string;
  itemInfoEntries: Record<string, { path: string }>;
}

/** The address of the model in it. Without a manifest it may be a zip, and is left as it is. */
export async function modelInPackage(address: string): Promise<string> {
  const folder = new URL(address);
  folder.pathname = folder.pathname.replace(/\/?$/, "/");
  try {
    const response = await request(neighbourUrl(folder.href, "Manifest.json"));
    const { rootModelIdentifier, itemInfoEntries }: Manifest = await response.json();
    const path = itemInfoEntries[rootModelIdentifier]?.path;
    return path && !path.includes("..") ? neighbourUrl(folder.href, `Data/${path}`) : address;
  } catch {
    return address;
  }
}
