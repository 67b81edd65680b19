import type { Screen } from "../shell/screen";
import { clients } from "./clients";
import { home } from "./home";
import { settings } from "./settings";

/** The sidebar, from the top. */
export const screens: [Screen, ...Screen[]] = [
  home,
  clients,
  settings,
];
