// Written by scripts/page_types.py, from referee/web/page_states.py. Do not edit it.

type Untyped = any;

interface DashboardState {
  revision: number;
  phase: "ready" | "playing" | "counting" | "scored";
  match: MatchView | null;
  behind_s: number;
  countdown: number | null;
  round: RoundView | null;
  cancelled: CancelledRound | null;
  freeze: number | null;
  setup: SetupView;
  camera: CameraView;
  hearing: boolean;
  ready: string[];
  centre_offer: number[][] | null;
  troubles: unknown[];
  phones: Record<string, Untyped>;
  room_code: string | null;
  is_first_visit: boolean;
  decks: DecksView | null;
  piles: FoundationView[];
  pile_roles: PileRoleView[];
}

interface PhoneState {
  revision: number;
  phase: "ready" | "playing" | "counting" | "scored";
  match: MatchView | null;
  behind_s: number;
  player: string | null;
  waiting: string | null;
  ready: string[];
  words: Words;
  listening: boolean;
  replays: boolean;
  questions: PlayView[];
  asks: ContestView | null;
  own_round: OwnRoundView | null;
  free: string[];
  countdown: number | null;
  round: PhoneRound | null;
  owed: PhoneRound | null;
}

interface RoomState {
  revision: number;
  phase: "ready" | "playing" | "counting" | "scored";
  match: MatchView | null;
  behind_s: number;
  countdown: number | null;
  freeze: number | null;
  round: RoomRound | null;
  piles: FoundationView[];
  seated: string[];
  aim: string;
  words: Words;
  listening: boolean;
}

interface MatchView {
  match: number;
  players: string[];
  title: string | null;
  ended_early: boolean;
  cut_short: boolean;
  is_over: boolean;
  due: boolean;
  missing: MissingView[];
  requests: RequestView[];
  aim: string;
  by_wins: boolean;
  sides: SideView[];
  winners: string[];
  level: boolean;
  unsettled: number[];
  questions: OpenQuestionView[];
  highlights: HighlightView[];
  forms: FormView[];
  closest: FinishView | null;
}

interface RoundView {
  match: number;
  number: number;
  slot: number;
  words: Words;
  players: string[];
  lines: LineView[];
  caller: string | null;
  watched: boolean;
  extras: string[];
  started_s: number;
  asks_kings: boolean;
  deck_cards: number;
  cards: string[][];
  missing: string[];
  found: boolean;
  stopped: boolean;
  call: CallView | null;
  doubted_call: DoubtedCallView | null;
  undoes_the_call: boolean;
  undo: string | null;
  redo: string | null;
  both_may_stay: boolean;
  gaps: number[][];
  plays: PlayView[];
  contests: ContestView[];
  questions: number[];
  check: PileCheckView | null;
  story: StoryView | null;
  demon_piles: DemonPileView[];
}

interface CancelledRound {
  match: number;
  number: number;
}

interface SetupView {
  seats: SeatView[];
  rules: Record<string, Untyped>;
  aim: string;
  words: Words;
  rules_sentence: string;
  centre: number[][] | null;
  backs: Record<string, string>;
  rule_labels: Record<string, string>;
  rule_queries: string[];
  audited: boolean;
  tried: boolean;
  automatic: Record<string, Untyped>;
  replays_on_phones: boolean;
  phones_waiting: string[];
}

interface CameraView {
  name: string | null;
  size: number[] | null;
  flowing: boolean;
  is_film: boolean;
  film_ended: boolean;
}

interface DecksView {
  names: string[];
  shown: number;
  size: number;
  how: string;
}

interface FoundationView {
  pile: number;
  corners: number[][];
  top: string | null;
}

interface PileRoleView {
  role: string;
  player: string | null;
  corners: number[][];
  at: number[];
  card_px: number;
}

interface Words {
  call: string;
  pile: string;
  centre_pile: string;
  suit: string;
  first: string;
  last: string;
}

interface PlayView {
  card: string;
  player: string | null;
  pile: number;
  at: number[];
  landed: number[];
  ruling: string;
  sure: boolean;
  why: string;
  candidates: string[];
  question: string | null;
  id: number;
  card_px: number;
  doubts: string[];
  said: string;
}

interface ContestView {
  plays: number[];
  verdict: string;
  said: string;
  contested: boolean;
  challenger: string | null;
  span: number[];
  call: number | null;
  asks: QuestionView | null;
}

interface OwnRoundView {
  cards: number;
  cards_a_minute: number | null;
  races_won: number;
  races_lost: number;
  is_best: boolean;
}

interface PhoneRound {
  match: number;
  number: number;
  slot: number;
  words: Words;
  players: string[];
  lines: LineView[];
  caller: string | null;
  watched: boolean;
  deck_cards: number;
  cards: string[][];
  asks_kings: boolean;
  asked: number;
  plays: PlayView[];
}

interface RoomRound {
  match: number;
  number: number;
  slot: number;
  words: Words;
  players: string[];
  lines: LineView[];
  caller: string | null;
  watched: boolean;
  questions: number[];
  contests: ContestView[];
  plays: PlayView[];
  doubted_call: DoubtedCallView | null;
}

interface MissingView {
  round: number;
  what: string[];
}

interface RequestView {
  round: number;
  player: string;
  words: string;
}

interface SideView {
  name: string;
  players: string[];
  leavers: string[];
  rounds: (number | null)[];
  wins: number;
  is_playing: boolean;
  place: number;
  total: number;
  open_questions: number;
}

interface OpenQuestionView {
  round: number;
  play: number | null;
  decisive: boolean;
}

interface HighlightView {
  kind: string;
  title: string;
  who: string;
  what: string;
  rounds: number[];
}

interface FormView {
  player: string;
  cards: number;
  cards_a_minute: number | null;
  races: number;
  races_won: number;
  calls: number;
}

interface FinishView {
  round: number;
  first: string;
  second: string;
  points: number;
}

interface LineView {
  name: string;
  hours: number[];
  team: string | null;
  demon_pile: number | null;
  id: string | null;
  team_id: string | null;
  played: number;
  kings: number;
  misplays: number;
  false_calls: number;
  left: number | null;
  seen: number | null;
  in_pile: number | null;
  followed: boolean;
  by_camera: boolean;
  tallied: boolean;
  wants_kings: boolean;
  queries: string[];
  score: ScoreView | null;
}

interface CallView {
  at: number;
  latest: number;
  proposed: boolean;
  sign: string | null;
}

interface DoubtedCallView {
  player: string | null;
  left: number;
  question: string;
}

interface PileCheckView {
  piles: PileCardView[][];
  held: number;
  credited: number;
}

interface StoryView {
  steps: StepView[];
  turns: StepView[];
  has_demon_piles: boolean;
}

interface DemonPileView {
  player: string;
  at: number[];
  card_px: number;
}

interface SeatView {
  name: string;
  hours: number[];
  team: string | null;
  demon_pile: number | null;
  id: string | null;
  team_id: string | null;
}

interface QuestionView {
  subject: string;
  play: number;
  card: string;
  text: string;
  hint: string;
  moment: number;
  choices: ChoiceView[];
  others: ChoiceView[];
}

interface ScoreView {
  total: number;
  sum: string;
}

interface PileCardView {
  card: string;
  player: string | null;
  play: number;
}

interface StepView {
  time: number;
  player: string;
  points: number;
  play: number | null;
}

interface ChoiceView {
  label: string;
  play: number;
  verb: string;
  body: Record<string, unknown>;
}
