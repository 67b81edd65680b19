import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef, type ReactNode } from "react";

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf: (item: Item) => string;
  /** A first guess; rows are measured once drawn. */
  rowHeight?: number;
  /** A CSS length, past which the list scrolls. */
  maxHeight?: string;
  /** Draws one item as a Row. */
  children: (item: Item) => ReactNode;
}

/** A list that draws only the rows in view, for thousands of items. */
export function VirtualList<Item>({ label, items, keyOf, rowHeight = 57, maxHeight = "60vh", children }: VirtualListProps<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  return (
    <div ref={scroller} className="rows virtual" style={{ maxHeight }} role="list" aria-label={label} tabIndex={0}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const item = items[index] as Item;
          return (
            <div key={keyOf(item)} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
