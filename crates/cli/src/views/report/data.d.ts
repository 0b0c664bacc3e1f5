// What `mod.rs` writes into the page. Times are in milliseconds.

/** An index into the files, and a line. */
type Place = [number, number] | null;

/** A task, a callback or a call of a function. `scheduled`, `queued`, `started` and `ended` are indices of steps. */
interface RunItem {
  kind: string;
  source?: string;
  lane: number;
  name: string;
  callback?: string | null;
  window?: string | null;
  place: Place;
  cause: number | null;
  wait?: 'turn' | 'time' | 'io' | 'frame' | 'idle';
  due?: number | null;
  depth?: number;
  /** It has no steps of its own. */
  isUnseen?: boolean;
  scheduled?: number;
  /** The steps between which it waited for a thread of Node's pool. */
  threadWanted?: number;
  threadGot?: number;
  queued?: number;
  started?: number;
  ended?: number;
  startTime?: number;
  endTime?: number;
}

interface RunStep {
  type:
    | 'scheduled'
    | 'threadWanted'
    | 'threadGot'
    | 'queued'
    | 'cancelled'
    | 'started'
    | 'called'
    | 'resumed'
    | 'returned'
    | 'idle'
    | 'logged'
    | 'remark'
    | 'end';
  time: number;
  lane: number;
  item?: number | null;
  level?: string;
  isUncaught?: boolean;
  text?: string;
  place?: Place;
  deadline?: number;
}

interface RunFile {
  name: string;
  lines: [number, string][];
}

interface LongTask {
  item: number;
  took: number;
  /** Whether `took` is the processor's time, which the virtual clock did not count. */
  isHidden: boolean;
  shares: [number, string][];
}

interface Run {
  lanes: { id: number; name: string }[];
  files: RunFile[];
  items: RunItem[];
  steps: RunStep[];
  stepsLeftOut: number;
  callsLeftOut: number;
  longTasks: LongTask[];
  thumbnails: { step: number; time: number; url: string }[];
  thumbnailsAreSampled: boolean;
}
