import { formatOf, provideAssets } from "./assets.ts";
import { chooseModel, type GivenFile } from "./choose.ts";
import { compileCore, loadAssets } from "./downloads.ts";
import { type Core, instantiate } from "./module.ts";
import { type OpenOptions, Session } from "./session.ts";

let shared: Promise<Core> | undefined;

/** An instance in this thread. One that has crashed is replaced. */
function loadCore(): Promise<Core> {
  const forget = () => {
    shared = undefined;
  };
  shared ??= compileCore()
    .then(instantiate)
    .then((core) => Object.assign(core, { onCrash: forget }));
  shared.catch(forget);
  return shared;
}

export async function openFiles(files: GivenFile[], options?: OpenOptions): Promise<Session> {
  const core = await loadCore();
  const model = chooseModel(core, files);
  await provideAssets(core, formatOf(core, model.bytes), loadAssets);
  return new Session(core, model, options);
}
