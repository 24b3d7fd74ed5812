import { button, h } from "../dom.js";
import { sentence } from "../format.js";
import { emptyState } from "./shell.js";

export interface Page {
  readonly rows: HTMLElement[];
  readonly more: boolean;
}

/** A list that grows a page at a time, and says so when it is empty or cannot be had. */
export function pagedList(whenEmpty: string, nextPage: () => Promise<Page>): HTMLElement {
  const list = h("div", "list");
  const footer = h("div", "list");
  const offer = (label: string) => button({ class: "button" }, () => void load(), label);
  const load = async (): Promise<void> => {
    footer.replaceChildren(emptyState("Asking the server…", false));
    try {
      const { rows, more } = await nextPage();
      list.append(...rows);
      if (more) footer.replaceChildren(offer("Show more"));
      else footer.replaceChildren(list.hasChildNodes() ? "" : emptyState(whenEmpty));
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      footer.replaceChildren(emptyState(sentence(message), false), offer("Try again"));
    }
  };
  void load();
  return h("div", "list", list, footer);
}
