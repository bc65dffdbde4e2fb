import { UsageError } from "./command.ts";

const PREFIXES = ["", "k", "m", "g", "t"];

/** "2M" and "2MB" are 2,000,000, and "512KiB" is 524,288. */
export function amount(flag: string, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const pattern = /^(\d+(?:\.\d+)?(?:e\d+)?)\s*(?:([kmgt])(i?))?(?:b|macs?)?$/;
  const digits = given
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)[,_](?=\d{3}(\D|$))/g, "");
  const [, number, prefix = "", binary] = digits.match(pattern) ?? [];
  const result = Number(number) * (binary ? 1024 : 1000) ** PREFIXES.indexOf(prefix);
  if (Number.isFinite(result)) return Math.round(result);
  throw new UsageError(`--${flag} is "${given}", but must be like 300000, 2M or 512KiB.`);
}
