import type { ReactNode } from "react";

import { useNavigation } from "./screen";

export function Sidebar({ current, children }: { current: string; children: ReactNode }): ReactNode {
  const { screens, goTo } = useNavigation();
  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <svg viewBox="0 0 16 16" aria-hidden>
          <rect x="0" y="1" width="11" height="14" rx="3" />
          <rect x="12" y="8" width="4" height="7" rx="1.8" />
          <path d="M2.8 8.3l1.9 2 3.5-4.6" />
        </svg>
        Studio Sidecar
      </div>
      {screens.map(({ id, title, icon: Icon }) => (
        <button key={id} type="button" className="sidebar-link" aria-current={id === current ? "page" : undefined} onClick={() => goTo(id)}>
          <Icon aria-hidden />
          {title}
        </button>
      ))}
      <div className="sidebar-foot">{children}</div>
    </nav>
  );
}
