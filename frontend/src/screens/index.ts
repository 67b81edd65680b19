import type { Screen } from "../shell/screen";
import { home } from "./home";
import { settings } from "./settings";

/** The sidebar, from the top. */
export const screens: [Screen, ...Screen[]] = [
  home,
  settings,
];
