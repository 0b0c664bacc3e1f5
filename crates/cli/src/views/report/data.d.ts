// What `report.rs` writes into the page. Times are in milliseconds.

/** An index into the files, and a line. */
type Place = [number, number] | null;

/** `scheduled`, `queued`, `started` and `ended` are indices of steps. */
interface RunItem {
  kind: string;
  source: string;
  lane: number;
  name: string;
  phrase: string;
  place: Place;
  cause: number | null;
  wait?: 'turn' | 'time' | 'io' | 'frame' | 'idle';
  due?: number | null;
  depth?: number;
  scheduled?: number;
  queued?: number;
  started?: number;
  ended?: number;
}

interface RunStep {
  type: 'scheduled' | 'queued' | 'cancelled' | 'started' | 'idle' | 'logged' | 'remark' | 'end';
  time: number;
  lane: number;
  item?: number | null;
  level?: string;
  text?: string;
  place?: Place;
  deadline?: number;
}

interface Run {
  lanes: { id: number; name: string }[];
  files: { name: string; lines: [number, string][] }[];
  items: RunItem[];
  steps: RunStep[];
  stepsLeftOut: number;
  thumbnails: { step: number; time: number; url: string }[];
  thumbnailsAreSampled: boolean;
}
