/** For wasm/pattern.cpp. An exception must not pass through C++, so a bad source gives null. */
export function compilePattern(source: string): RegExp | null {
  try {
    return new RegExp(source, "im");
  } catch {
    return null;
  }
}
