// The viewer's settings that the page remembers. docs/viewer.md gives the stored format.
const KEY = "netloupe.preferences";
export const PREFERENCES = ["theme", "direction", "show", "wheel"];

/** Storage may be forbidden or hold anything; either way the defaults apply. */
function stored(): Record<string, unknown> {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return {};
  }
}

export function restorePreferences(viewer: Element): void {
  const preferences = stored();
  for (const name of PREFERENCES) {
    const value = preferences[name];
    if (typeof value === "string") viewer.setAttribute(name, value);
  }
}

/** Changes one key alone, so that what other tabs and other versions stored is kept. */
export function rememberPreference(name: string, value: string | null): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...stored(), [name]: value ?? undefined }));
  } catch {
    // The setting still holds until the page is closed.
  }
}
