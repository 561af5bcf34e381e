// What the parts of the extension hand to each other. Names in snake case are Hearth's own.

interface Page {
  url: string;
  title?: string;
  text?: string;
  links?: string[];
}

interface Visit extends Page {
  visited_at: string;
  referrer?: string;
  seconds?: number;
  query?: string;
  rank?: number;
  engine_rank?: number;
}

/** Addresses that left the browser's history, and how far back that history still reaches. */
interface Removal {
  urls: string[];
  at: string;
  history_since: string;
}

type Parcel = { visit: Visit } | { removal: Removal };

interface EngineResult {
  url: string;
  title: string;
  content: string;
  /** The engine's own link, when it hides the address and `url` is only what the page shows. */
  opaque?: string;
}

interface ResultPage {
  query: string;
  results: EngineResult[];
}

/** What the extension must know even while Hearth is not running. */
interface Rules {
  role: "everything" | "learn" | "search";
  paused: boolean;
  skip_list: string[];
  engine?: { label: string; link: string };
}

interface Stored {
  pairing: { id: string; token: string } | null;
  rules: Rules | null;
  outbox: Parcel[];
  /** The browser's history was cleared, and the user has not said whether Hearth follows. */
  cleared: boolean;
  /** The pages next in line to expire, each with its last visit in this browser. */
  ageing: Record<string, number>;
  /** The front pages that stand in for private pages which are still in the browser's history. */
  standIns: string[];
}

type Connection = "connected" | "unpaired" | "down" | "stranger";

/** Who a page is for, as far as it shows. */
type Audience = "public" | "private" | "unknown";

/** The first report of a visit gives its `audience`. Later ones only add to its time. */
type ToBackground =
  | { type: "may-read" }
  | { type: "visit"; visit: Visit; audience?: Audience; isPdf?: boolean };

/** What a tab answers to each question. */
interface FromTab {
  address: string;
  page: { audience: Audience; page: Page };
  results: ResultPage | null;
}
