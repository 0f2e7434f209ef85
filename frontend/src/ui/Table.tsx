import "./table.css";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { allPages } from "../api/pages";
import { recordRows } from "../lib/cells";
import { useSettled } from "../lib/hooks";
import { BusyButton } from "./BusyButton";
import { ErrorNotice, Loading } from "./States";
import { TableDownloads, type WholeTable } from "./TableDownloads";

const TYPING_MS = 250;

interface TableProps {
  label: string;
  /** An empty one heads a column of buttons. */
  columns: ReactNode[];
  className?: string;
  /** For its downloads, where it shows only a part, or rounds. */
  rows?: WholeTable;
  children: ReactNode;
}

/** It scrolls sideways by itself, so that the page never does. */
export function Table({ label, columns, className = "", rows, children }: TableProps) {
  return (
    <div className={`table card ${className}`} role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" data-actions={column ? undefined : true}>
                {column || <span className="visually-hidden">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
      <TableDownloads label={label} rows={rows} />
    </div>
  );
}

export function Search(props: { label: string; value: string; onChange: (text: string) => void }) {
  return (
    <input
      type="search"
      className="input search"
      aria-label={props.label}
      placeholder={props.label}
      value={props.value}
      onChange={({ target }) => props.onChange(target.value)}
    />
  );
}

interface PagedProps<Item> extends Omit<TableProps, "children"> {
  queryKey: unknown[];
  fetchPage: (query: {
    q?: string;
    offset: number;
  }) => Promise<{ results: Item[]; next: string | null }>;
  /** The label of its search field, if it has one. */
  search?: string;
  actions?: ReactNode;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

/** A list that the server searches, and gives a page at a time. */
export function PagedTable<Item>(props: PagedProps<Item>) {
  const { queryKey, fetchPage, search, actions, empty, children, ...table } = props;
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim(), TYPING_MS) || undefined;
  const list = useInfiniteQuery({
    queryKey: [...queryKey, q],
    queryFn: ({ pageParam }) => fetchPage({ q, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: (page, _, offset) => (page.next ? offset + page.results.length : null),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const whole = async () => recordRows(await allPages((offset) => fetchPage({ q, offset })));
  const items = list.data?.pages.flatMap(({ results }) => results);
  return (
    <>
      {(search ?? actions) && (
        <div className="row">
          {search && <Search label={search} value={typed} onChange={setTyped} />}
          {actions}
        </div>
      )}
      <ErrorNotice error={list.error} retry={list.refetch} />
      {list.isLoading && <Loading>Reading…</Loading>}
      {items?.length === 0 && <p className="empty card">{q ? "Nothing matches." : empty}</p>}
      {!!items?.length && (
        <Table {...table} rows={whole}>
          {items.map((item) => children(item))}
        </Table>
      )}
      {list.hasNextPage && (
        <BusyButton busy={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()}>
          Show more
        </BusyButton>
      )}
    </>
  );
}

export function Totals({ totals }: { totals: [label: string, value: string, tone?: string][] }) {
  return (
    <dl className="totals">
      {totals.map(([label, value, tone = ""]) => (
        <div key={label} className={`card ${tone}`}>
          <dt className="muted small">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
