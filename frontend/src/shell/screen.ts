import type { LucideIcon } from "lucide-react";
import { createContext, use, type ComponentType } from "react";

/** One entry of the sidebar, and what it adds to the rest of the window. */
export interface Screen {
  /** What the tray and `studio-sidecar-window --screen` call it. */
  id: string;
  title: string;
  icon: LucideIcon;
  Component: ComponentType;
  /** Shown above every screen. */
  Banner?: ComponentType;
  HomeCard?: ComponentType;
  SettingsCard?: ComponentType;
  /** Shown beside the pause switch. */
  PauseNote?: ComponentType;
  /** Set on the one screen that takes files dropped anywhere on the window: "Drop to upload". */
  dropLabel?: string;
}

export interface Navigation {
  screens: Screen[];
  goTo: (id: string) => void;
  /** What the screen was opened to do: "pick" after `goTo("assets:pick")`. */
  request?: string;
}

export const NavigationContext = createContext<Navigation>({ screens: [], goTo: () => undefined });

export function useNavigation(): Navigation {
  return use(NavigationContext);
}
