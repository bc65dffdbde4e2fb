import { defineConfig } from "vitepress";

export default defineConfig({
  title: "Model zoo",
  base: "/vitepress/",
  themeConfig: {
    sidebar: [
      { text: "Models", link: "/" },
      { text: "Residual block", link: "/residual" },
    ],
  },
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "netloupe-viewer" } } },
  vite: { optimizeDeps: { exclude: ["netloupe"] } },
});
