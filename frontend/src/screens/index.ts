import type { Screen } from "../shell/screen";
import { activity } from "./activity";
import { assets } from "./assets";
import { clients } from "./clients";
import { history } from "./history";
import { home } from "./home";
import { playtests } from "./playtests";
import { projects } from "./projects";
import { settings } from "./settings";
import { studios } from "./studios";

/** The sidebar, from the top. */
export const screens: [Screen, ...Screen[]] = [
  home,
  studios,
  activity,
  assets,
  history,
  clients,
  projects,
  playtests,
  settings,
];
