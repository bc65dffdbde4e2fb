// The byte arrays in C source, as `xxd -i` and TFLite Micro's tools write models for firmware.
import { type ByteSource, memorySource, readBytes } from "../files.ts";
import { type Allowance, damaged, type Entry } from "./entry.ts";

/** Licences and includes come before the array, but not this much of them. */
const LONGEST_PREAMBLE = 2 ** 15;
const LONGEST_SOURCE = 2 ** 28;

const BYTE_TYPE = /\b(char|u?int8_t|u8|byte)\b/;
const DECLARATION = /\b(\w{1,200})\s{0,9}\[[^\][]{0,99}\][^=;[]{0,200}=\s*(?=[{"/])/g;
const TOKEN = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|"(?:\\.|[^"\\\n])*"?|-?\w+|\S/g;
const CHARACTER = /\\x[\da-f]+|\\[0-7]{1,3}|\\.|./gi;
const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** PowerShell saves redirected output as UTF-16. */
function decode(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(
    bytes,
  );
}

export function isCSource(source: ByteSource): boolean {
  const start = decode(readBytes(source, 0, LONGEST_PREAMBLE));
  const isText = source.size <= LONGEST_SOURCE && !start.includes("\0");
  return isText && BYTE_TYPE.test(start) && start.search(DECLARATION) >= 0;
}

function characterValue(text: string): number {
  if (text.length === 1) return text.charCodeAt(0);
  if (text[1] === "x") return Number.parseInt(text.slice(2), 16);
  if (/\\[0-7]/.test(text)) return Number.parseInt(text.slice(1), 8);
  return ESCAPES[text.slice(1)] ?? text.charCodeAt(1);
}

function numberValue(text: string): number {
  return /^0\d/.test(text) ? Number.parseInt(text, 8) : Number(text.replace(/u$/i, ""));
}

/** Reads up to the semicolon into `out`. The length is 0 if the array holds more than bytes. */
function readInitializer(source: string, start: number, out: Uint8Array) {
  const tokens = new RegExp(TOKEN);
  tokens.lastIndex = start;
  let length = 0;
  let holdsBytes = true;
  const push = (value: number) => {
    holdsBytes &&= value >= -128 && value <= 255;
    out[length++] = value;
  };
  for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
    const [text] = match;
    if (text === ";") return { length: holdsBytes ? length : 0, end: tokens.lastIndex };
    if (text.startsWith('"')) {
      for (const each of text.slice(1, -1).match(CHARACTER) ?? []) push(characterValue(each));
    } else if (!"{},/".includes(text.charAt(0))) {
      push(numberValue(text));
    }
  }
  throw damaged("its array has no end. The file may be cut short");
}

/** Each under the name of its variable. */
export function cArrays(file: ByteSource, allowance: Allowance): Entry[] {
  allowance.spend(file.size);
  const source = decode(readBytes(file));
  const buffer = new Uint8Array(source.length);
  const declarations = new RegExp(DECLARATION);
  const entries: Entry[] = [];
  for (let match = declarations.exec(source); match; match = declarations.exec(source)) {
    const { length, end } = readInitializer(source, declarations.lastIndex, buffer);
    declarations.lastIndex = end;
    if (length > 0) {
      entries.push({ path: match[1] ?? "", bytes: memorySource(buffer.slice(0, length)) });
    }
  }
  return entries;
}
