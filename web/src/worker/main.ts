// The script netloupe-worker.js.
import { exposeHost, Host } from "./worker.ts";

exposeHost(new Host());
