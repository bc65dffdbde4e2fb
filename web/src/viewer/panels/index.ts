// Every panel. Its code is fetched when it is first shown.
import { displayed } from "../../picture/dom.ts";
import type { IconName } from "../chrome/icons.ts";
import type { PanelLoaders } from "../dock.ts";
import type { Explorer } from "../explorer.ts";
import type { PanelName } from "../state.ts";
import { FindPanel } from "./find.ts";

interface Tab {
  title: string;
  icon: IconName;
  /** Without it, the tab is always there. */
  isOffered?(explorer: Explorer): boolean;
}

/** Those with a tab are in the toolbar, in this order. */
export const PANELS: PanelLoaders & Record<PanelName, { tab?: Tab }> = {
  selection: {
    load: async () => (await import("./selection.ts")).SelectionPanel,
    tab: {
      title: "Selection",
      icon: "selection",
      isOffered: ({ selection }) => selection !== null,
    },
  },
  model: {
    load: async () => {
      // It may open along with a model, whose picture goes first.
      await displayed();
      return (await import("./model.ts")).ModelPanel;
    },
    tab: { title: "Model", icon: "model" },
  },
  find: { load: () => FindPanel, tab: { title: "Find", icon: "find" } },
  layers: {
    load: async () => (await import("./layers.ts")).LayersPanel,
    tab: { title: "Layers", icon: "layers" },
  },
  compare: {
    load: async () => (await import("./compare.ts")).ComparePanel,
    tab: { title: "Comparison", icon: "compare", isOffered: ({ compared }) => compared !== null },
  },
  profile: {
    load: async () => (await import("./profile.ts")).ProfilePanel,
    tab: { title: "Profile", icon: "profile", isOffered: ({ profile }) => profile !== null },
  },
  memory: {
    load: async () => (await import("./memory.ts")).MemoryPanel,
    tab: {
      title: "Memory",
      icon: "memory",
      isOffered: ({ model }) => Boolean(model.graphs[0]?.nodes),
    },
  },
  target: {
    load: async () => (await import("./target.ts")).TargetPanel,
    tab: {
      title: "Target",
      icon: "target",
      isOffered: ({ state }) => Boolean(state.model?.sources.target?.length),
    },
  },
  part: {
    load: async () => (await import("./cut.ts")).CutPanel,
    tab: { title: "Part", icon: "part", isOffered: ({ state }) => state.part !== null },
  },
  tokenizer: {
    load: async () => (await import("./tokenizer.ts")).TokenizerPanel,
    tab: {
      title: "Tokenizer",
      icon: "tokenizer",
      isOffered: ({ model }) =>
        model.metadata.some(({ name }) => /^tokenizer\.(ggml\.tokens|chat_template)/.test(name)),
    },
  },
  check: {
    load: async () => (await import("./check.ts")).CheckPanel,
    tab: { title: "Check", icon: "check" },
  },
  graphs: { load: async () => (await import("./graphs.ts")).GraphsPanel },
  help: { load: async () => (await import("./help.ts")).HelpPanel },
};
