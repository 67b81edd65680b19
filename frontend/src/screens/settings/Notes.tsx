import { StickyNote, Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import { Card, IconButton, moment, placeLabel, Row, Rows } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";

export function Notes(): ReactNode {
  const notes = useOperation("notes_list", {}, { topics: ["notes"] }).data?.notes ?? [];
  const remove = useAction("notes_remove", { done: "Note deleted" });
  const none = notes.length === 0 ? " There are none yet." : "";
  return (
    <Card title="Agents’ notes" description={`What agents wrote down about a place. Later agents read it when they start there.${none}`}>
      {notes.length > 0 && (
        <Rows label="Notes">
          {notes.map(({ id, text, author, time, place }) => (
            <Row key={id} icon={StickyNote} title={text} detail={`${placeLabel(place)} · ${author} · ${moment(time)}`}>
              <IconButton icon={Trash2} label={`Delete the note: ${text}`} onClick={() => remove.mutate({ id })} />
            </Row>
          ))}
        </Rows>
      )}
    </Card>
  );
}
