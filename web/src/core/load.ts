import { compileCore } from "./compile.ts";
import { type Core, instantiate } from "./module.ts";

let shared: Promise<Core> | undefined;

/** An instance in this thread. One that has crashed is replaced. */
export function loadCore(): Promise<Core> {
  const forget = () => {
    shared = undefined;
  };
  shared ??= compileCore()
    .then(instantiate)
    .then((core) => Object.assign(core, { onCrash: forget }));
  shared.catch(forget);
  return shared;
}
