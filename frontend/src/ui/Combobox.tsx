import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";

interface Props<Option extends { id: string }> {
  label: string;
  placeholder: string;
  optional?: boolean;
  text: string;
  /** Undefined while there is nothing to search. */
  options: Option[] | undefined;
  render: (option: Option) => ReactNode;
  onType: (text: string) => void;
  onPick: (option: Option) => void;
}

/** A text field with suggestions, after the ARIA list-autocomplete pattern. Free text is allowed. */
export function Combobox<Option extends { id: string }>(props: Props<Option>) {
  const { label, placeholder, text, options = [], render, onType, onPick } = props;
  const id = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const expanded = open && options.length > 0;
  const current = expanded ? options[active] : undefined;

  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    if (expanded) list.current?.scrollIntoView({ block: "nearest" });
  }, [expanded]);

  function close() {
    setOpen(false);
    setActive(-1);
  }

  function pick(option: Option) {
    onPick(option);
    close();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = event.key === "ArrowDown" ? active + 1 : Math.max(active, 0) - 1;
      setOpen(true);
      setActive(options.length ? (next + options.length) % options.length : -1);
    } else if (event.key === "Enter" && current) pick(current);
    else if (event.key === "Escape" && expanded) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div className="field combobox">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={expanded}
        aria-controls={`${id}-options`}
        aria-activedescendant={current && `${id}-${active}`}
        autoComplete="off"
        spellCheck={false}
        required={!props.optional}
        placeholder={placeholder}
        value={text}
        onChange={(event) => {
          onType(event.target.value);
          setOpen(true);
          setActive(-1);
        }}
        onKeyDown={onKeyDown}
        onBlur={close}
      />
      <ul
        ref={list}
        id={`${id}-options`}
        className="combobox-options card"
        role="listbox"
        aria-label="Suggestions"
        hidden={!expanded}
      >
        {options.map((option, index) => (
          <li
            key={option.id}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === active}
            // Keeps the focus in the field, whose blur would close the list before the click.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => pick(option)}
          >
            {render(option)}
          </li>
        ))}
      </ul>
      <p className="muted small combobox-none" role="status">
        {open && text.trim() && props.options?.length === 0 ? "Nothing matches." : ""}
      </p>
    </div>
  );
}
