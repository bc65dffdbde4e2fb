// The `inputs` attribute: "images=1,3,224,224 mask=1,128".
import { listOf, words } from "./attributes.ts";

export type InputSizes = Map<string, number[]>;

export function parseInputSizes(text: string): InputSizes {
  const entries = words(text).map((item): [string, number[]] => {
    const [, name, sizes] = /^(.+)=(\d+(?:[,x×]\d+)*)$/.exec(item) ?? [];
    if (!name || !sizes) throw new Error(`“${item}” is not a size such as images=1,3,224,224.`);
    return [name.replaceAll("%20", " "), sizes.split(/\D/).map(Number)];
  });
  return new Map(entries);
}

export function formatInputSizes(inputs: InputSizes): string {
  return listOf([...inputs].map(([name, sizes]) => `${name}=${sizes.join()}`));
}
