import { Activity as ActivityIcon, ChevronLeft, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Button, Empty, Loaded, moment, Page, placeLabel, Row, Select, Switch, VirtualList } from "../../components";
import { useOperation } from "../../hub/hooks";
import type { Screen } from "../../shell/screen";
import { Details, Outcome, outcomes, type Entry } from "./Details";
import "./activity.css";

export const activity: Screen = { id: "activity", title: "Activity", icon: ActivityIcon, Component: Activity };

type Filter = Omit<Hub.activity.Query, "before" | "limit">;

const pageSize = 300;

function Activity(): ReactNode {
  const [filter, setFilter] = useState<Filter>({});
  // Where each older page that was opened begins.
  const [trail, setTrail] = useState<string[]>([]);
  const [shown, show] = useState<Entry>();
  const before = trail.at(-1);
  const query = useOperation("activity_list", { ...filter, before, limit: pageSize }, { topics: before ? [] : ["activity"], keepPrevious: true });
  const records = query.data?.records ?? [];
  const older = query.data?.older;
  const narrow = (change: Filter): void => {
    setFilter({ ...filter, ...change });
    setTrail([]);
  };
  const pager = (before ?? older) && (
    <>
      <Button small icon={ChevronLeft} disabled={!before} onClick={() => setTrail(trail.slice(0, -1))}>
        Newer
      </Button>
      <Button small icon={ChevronRight} disabled={!older} busy={query.isPlaceholderData} onClick={() => older && setTrail([...trail, older])}>
        Older
      </Button>
    </>
  );
  return (
    <Page title="Activity" description="Every call and settings change, as it happens." actions={pager}>
      <div className="card">
        <Filters filter={filter} clients={records.map(({ client }) => client)} narrow={narrow} />
        <Loaded query={query}>
          {() =>
            records.length === 0 ? (
              <Nothing filtered={Object.values(filter).some(Boolean)} />
            ) : (
              <VirtualList key={before} label="Calls" items={records} keyOf={({ id }) => id} maxHeight="calc(100vh - 215px)">
                {(record) => <Call record={record} show={() => show(record)} />}
              </VirtualList>
            )
          }
        </Loaded>
      </div>
      {shown && <Details record={records.find(({ id }) => id === shown.id) ?? shown} onClose={() => show(undefined)} />}
    </Page>
  );
}

function Filters({ filter, clients, narrow }: { filter: Filter; clients: string[]; narrow: (change: Filter) => void }): ReactNode {
  const names = [...new Set(filter.client ? [filter.client, ...clients] : clients)].sort();
  return (
    <div className="cluster activity-filters" role="search">
      <input
        className="input grow"
        aria-label="Search"
        placeholder="Search tools, places, code"
        spellCheck={false}
        value={filter.text ?? ""}
        onChange={(event) => narrow({ text: event.target.value })}
      />
      <Select
        label="Client"
        value={filter.client ?? ""}
        options={[["", "All clients"], ...names.map((name): [string, string] => [name, name])]}
        onChange={(client) => narrow({ client })}
      />
      <Select
        label="Outcome"
        value={filter.outcome ?? ""}
        options={[["", "Any outcome"], ...Object.entries(outcomes).map(([value, { word }]): [string, string] => [value, word])]}
        onChange={(outcome) => narrow({ outcome: (outcome || undefined) as Filter["outcome"] })}
      />
      <Switch label="Changes only" checked={filter.changesOnly ?? false} onChange={(changesOnly) => narrow({ changesOnly })} />
    </div>
  );
}

function Call({ record, show }: { record: Entry; show: () => void }): ReactNode {
  const title = record.summary ?? record.tool;
  const detail = [moment(record.time), record.client, record.place && placeLabel(record.place), record.cause].filter(Boolean).join(" · ");
  return (
    <Row title={<div className="truncate">{title}</div>} detail={<div className="truncate">{detail}</div>}>
      <Outcome record={record} />
      <Button small aria-label={`Details of ${title}`} onClick={show}>
        Details
      </Button>
    </Row>
  );
}

function Nothing({ filtered }: { filtered: boolean }): ReactNode {
  if (filtered) {
    return <Empty icon={ActivityIcon} title="No call matches" />;
  }
  return (
    <Empty icon={ActivityIcon} title="Nothing has happened yet">
      Calls show here as soon as an agent makes them.
    </Empty>
  );
}
