import { useEffect, useMemo, useState, type ReactNode } from "react";

import { Loading } from "../components";
import { bridge, runtime } from "../hub/bridge";
import { useConnection } from "../hub/live";
import { Approvals } from "./Approvals";
import { Boundary } from "./Boundary";
import { FileDropProvider } from "./FileDrop";
import { HubGone } from "./HubGone";
import { PauseSwitch } from "./PauseSwitch";
import { NavigationContext, type Screen } from "./screen";
import { Sidebar } from "./Sidebar";
import { SimulatedBanner } from "./SimulatedBanner";

export function App({ screens }: { screens: [Screen, ...Screen[]] }): ReactNode {
  const connection = useConnection();
  const [wanted, goTo] = useState("");
  const [wantedId, request] = wanted.split(":");
  const navigation = useMemo(() => ({ screens, goTo, request }), [screens, request]);
  const screen = screens.find(({ id }) => id === wantedId) ?? screens[0];
  const connected = connection.state === "connected";

  useEffect(() => {
    void bridge.FirstScreen().then(goTo);
    return runtime.EventsOn("navigate", goTo);
  }, []);

  return (
    <NavigationContext value={navigation}>
      <FileDropProvider>
        <div className="shell">
          <Sidebar current={screen.id}>{connected && <PauseSwitch />}</Sidebar>
          <main>
            {connection.state === "connecting" && <Loading label="Starting Sidecar…" />}
            {connection.state === "gone" && <HubGone problem={connection.problem} />}
            {connected && (
              <>
                <SimulatedBanner />
                <Boundary>
                  <Approvals />
                </Boundary>
                <div key={screen.id} className="content">
                  {screens.map(({ id, Banner }) => Banner && <Boundary key={id}><Banner /></Boundary>)}
                  <Boundary>
                    <screen.Component />
                  </Boundary>
                </div>
              </>
            )}
          </main>
        </div>
      </FileDropProvider>
    </NavigationContext>
  );
}
