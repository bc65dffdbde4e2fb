import { type Choice, type ChosenModel, chooseModel } from "./choose.ts";
import { compileCore, compilePart } from "./downloads.ts";
import type { GivenFile } from "./files.ts";
import { type Core, instantiate } from "./module.ts";
import { methodParts } from "./part-names.ts";
import { providePart } from "./parts.ts";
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

export async function openFiles(
  files: GivenFile[],
  { entry, ask, ...options }: OpenOptions & Choice = {},
): Promise<{ session: Session; model: ChosenModel }> {
  const core = await loadCore();
  const model = await chooseModel(core, files, { entry, ask });
  // A session's methods are synchronous, so their code can't wait until they are called.
  await Promise.all(
    [model.format, ...methodParts].map((part) => providePart(core, part, compilePart)),
  );
  return { session: new Session(core, model, options), model };
}
