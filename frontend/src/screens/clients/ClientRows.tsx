import { Ellipsis, Plug } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";

import { Badge, IconButton, Row, Rows } from "../../components";
import type { Changes, Client } from "./data";
import { Details } from "./Details";
import { OutcomeNotice } from "./OutcomeNotice";
import { ActionButton, StateBadge } from "./parts";

interface Props {
  label: string;
  clients: Client[];
  changes: Changes;
}

export function ClientRows({ label, clients, changes }: Props): ReactNode {
  const [openId, setOpenId] = useState<string>();
  const open = clients.find(({ id }) => id === openId);
  return (
    <>
      <Rows label={label}>
        {clients.map((client) => (
          <Fragment key={client.id}>
            <Row title={client.name} detail={detailOf(client)}>
              {client.connected && (
                <Badge tone="info" icon={Plug}>
                  Connected
                </Badge>
              )}
              <StateBadge state={client.state} />
              <ActionButton state={client.state} subject={client.name} input={{ id: client.id }} changes={changes} />
              <IconButton icon={Ellipsis} label={`Details of ${client.name}`} onClick={() => setOpenId(client.id)} />
            </Row>
            {client !== open && (client.waiting || changes.outcomes[client.id]) && (
              <div role="listitem" className="client-outcome">
                <OutcomeNotice client={client} changes={changes} />
              </div>
            )}
          </Fragment>
        ))}
      </Rows>
      {open && <Details client={open} changes={changes} onClose={() => setOpenId(undefined)} />}
    </>
  );
}

function detailOf({ reason, files, builtIn }: Client): string | undefined {
  const warning = files?.flatMap((file) => file.warnings ?? [])[0];
  return reason ?? warning ?? (builtIn ? "Also has Studio’s own entry." : undefined);
}
