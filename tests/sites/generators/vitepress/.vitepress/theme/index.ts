import "netloupe";
import "./viewer.css";

export { default } from "vitepress/theme";
