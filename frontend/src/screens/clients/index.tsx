import { Bot } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Card, Empty, Loaded, Page } from "../../components";
import { useNavigation, type Screen } from "../../shell/screen";
import { ClientRows } from "./ClientRows";
import { useChanges, useClients, type Changes, type Client } from "./data";
import { Snippet } from "./parts";
import { PauseNote, Uncovered } from "./Uncovered";
import "./clients.css";

export const clients: Screen = { id: "clients", title: "Clients", icon: Bot, Component: Clients, HomeCard, PauseNote };

function Clients(): ReactNode {
  const query = useClients();
  const changes = useChanges();
  const all = query.data?.clients ?? [];
  const installed = all.filter(({ state }) => state !== "not_installed");
  const absent = all.filter(({ state }) => state === "not_installed");
  return (
    <Page
      title="Clients"
      description="Only Sidecar’s entry in a client’s settings changes, and you can undo it."
      actions={<RegisterAll clients={installed} changes={changes} />}
    >
      <Loaded query={query}>
        {({ uncovered, others }) => (
          <>
            <Uncovered sentence={uncovered} changes={changes} />
            <Card title="On this computer">
              {installed.length > 0 ? <ClientRows label="Installed clients" clients={installed} changes={changes} /> : <NoneFound />}
            </Card>
            <Card title="Any other client" description={others ? `Connected now: ${others.join(", ")}.` : "Paste this into its list of MCP servers."}>
              <Snippet />
            </Card>
            {absent.length > 0 && (
              <Card title="Not found" description="If one of these is installed all the same, you can still register it.">
                <ClientRows label="Clients that were not found" clients={absent} changes={changes} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function RegisterAll({ clients, changes }: { clients: Client[]; changes: Changes }): ReactNode {
  if (!clients.some(({ state }) => state === "not_registered" || state === "needs_repair")) {
    return null;
  }
  return (
    <Button variant="primary" busy={changes.isBusy()} onClick={() => changes.run("clients_add", {})}>
      Register all
    </Button>
  );
}

function NoneFound(): ReactNode {
  return (
    <Empty icon={Bot} title="No AI client was found">
      Install one, such as Claude Desktop, Cursor or VS Code, and start it once. It then appears here.
    </Empty>
  );
}

function HomeCard(): ReactNode {
  const { goTo } = useNavigation();
  const changes = useChanges();
  return (
    <Loaded query={useClients()}>
      {({ clients, uncovered }) => {
        const installed = (clients ?? []).filter(({ state }) => state !== "not_installed");
        const manage = (
          <Button small onClick={() => goTo("clients")}>
            All clients
          </Button>
        );
        return (
          <Card title="AI clients" actions={manage}>
            <Uncovered sentence={uncovered} changes={changes} />
            {installed.length > 0 ? <ClientRows label="AI clients" clients={installed} changes={changes} /> : <NoneFound />}
          </Card>
        );
      }}
    </Loaded>
  );
}
