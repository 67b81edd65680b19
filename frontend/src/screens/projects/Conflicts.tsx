import { GitCompare } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, count, Dialog, DiffView, Loaded, Row, VirtualList } from "../../components";
import { useOperation } from "../../hub/hooks";

type Report = Hub.rojosync.Report;

// Each look is a call to Studio.
const lookAgainMs = 10_000;

const differences: Record<string, string> = {
  differs: "The text differs",
  "other-class": "It is another kind of script in Studio",
  "only-on-disk": "Only on disk",
  "only-in-studio": "Only in Studio, where Rojo would remove it",
  unreadable: "Studio does not let it be read",
};

export function Conflicts({ dir }: { dir: string }): ReactNode {
  const query = useOperation("projects_conflicts", { project: dir }, { topics: ["projects", "studios"], everyMs: lookAgainMs });
  const reports = query.data?.places ?? [];
  if (reports.length === 0) {
    return (
      <Row icon={GitCompare} title="Disk and Studio" detail={query.error?.message ?? "Open one of its places in Studio to compare the scripts."}>
        <Badge tone={query.isPending ? "busy" : "neutral"}>{query.isPending ? "Comparing" : "Not compared"}</Badge>
      </Row>
    );
  }
  return reports.map((report, index) => <ReportRow key={index} dir={dir} report={report} />);
}

function ReportRow({ dir, report }: { dir: string; report: Report }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Row icon={GitCompare} title="Disk and Studio" detail={report.unchecked ?? report.place}>
      {report.total === 0 && <Badge tone={report.unchecked ? "neutral" : "good"}>{report.unchecked ? "Not compared" : "Scripts match"}</Badge>}
      {report.total > 0 && (
        <>
          <Badge tone="warning">{count(report.total, "conflict")}</Badge>
          <Button small onClick={() => setOpen(true)}>
            Show conflicts
          </Button>
        </>
      )}
      {open && <ConflictList dir={dir} report={report} onClose={() => setOpen(false)} />}
    </Row>
  );
}

function ConflictList({ dir, report, onClose }: { dir: string; report: Report; onClose: () => void }): ReactNode {
  const [path, setPath] = useState<string>();
  const conflicts = (report.conflicts ?? []).map((conflict, index) => ({ ...conflict, key: String(index) }));
  return (
    <Dialog title={`Conflicts in ${report.place}`} wide onClose={onClose}>
      <VirtualList label="Conflicts" items={conflicts} keyOf={({ key }) => key} maxHeight="30vh">
        {(conflict) => (
          <Row title={conflict.file ?? conflict.path} detail={differences[conflict.difference]}>
            <Button small aria-pressed={conflict.path === path} onClick={() => setPath(conflict.path)}>
              Compare
            </Button>
          </Row>
        )}
      </VirtualList>
      {path && <Difference project={dir} studioId={report.studioId} path={path} />}
    </Dialog>
  );
}

function Difference(input: Hub.rojosync.DiffInput): ReactNode {
  return (
    <Loaded query={useOperation("projects_diff", input, { topics: ["projects"] })}>
      {(diff) => (
        <>
          <p className="muted">Studio is on the left, and the disk on the right.</p>
          <DiffView {...diff} />
        </>
      )}
    </Loaded>
  );
}
