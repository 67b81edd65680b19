import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";

import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import "./styles/shell.css";
import { ToastProvider } from "./components/Toast";
import { createLiveCache } from "./hub/live";
import { screens } from "./screens";
import { App } from "./shell/App";

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={createLiveCache()}>
    <ToastProvider>
      <App screens={screens} />
    </ToastProvider>
  </QueryClientProvider>,
);
