// All that the report says, in English and in Simplified Chinese. Words of code are between backticks.

/** @type {Record<string, [string, string]>} */
const WORDS = {
  first: ['Start', '开头'],
  firstTip: ['First step (Home)', '第一步（Home）'],
  back: ['← Back', '← 后退'],
  backTip: ['Step back (←)', '后退一步（←）'],
  play: ['Play', '播放'],
  pause: ['Pause', '暂停'],
  playTip: ['Play or pause (Space)', '播放或暂停（空格）'],
  forward: ['Step →', '单步 →'],
  forwardTip: ['Step forward (→)', '前进一步（→）'],
  nextTask: ['Next task', '下个任务'],
  nextTaskTip: ['Next task (Shift+→)', '下一个任务（Shift+→）'],
  last: ['End', '结尾'],
  lastTip: ['Last step (End)', '最后一步（End）'],
  speed: ['Speed of playing', '播放速度'],
  intoCalls: ['Into calls', '进入函数'],
  link: ['Copy link', '复制链接'],
  copied: ['Copied', '已复制'],
  linkTip: ['A link to this step', '指向当前步骤的链接'],
  language: ['Language', '语言'],
  theme: ['Theme', '主题'],
  position: ['step {0} of {1} · {2}', '第 {0} / {1} 步 · {2}'],
  step: ['Step', '步骤'],
  stepsAxis: ['What ran, step by step', '按步骤排列的执行过程'],
  timeAxis: ['The same, against time', '按时间排列的执行过程'],
  footer: [
    "← → step · Shift+← → task · ↑ ↓ console line · Space play · Durations are Boa's, not V8's.",
    '← → 单步 · Shift+← → 任务 · ↑ ↓ 控制台输出 · 空格 播放 · 耗时来自 Boa 引擎，而非 V8。',
  ],

  source: ['Source', '源代码'],
  calls: ['Call stack', '调用栈'],
  callsHelp: ['Nothing queued can run until it is empty.', '调用栈清空之前，队列里的回调都不能执行。'],
  running: ['Running', '正在执行'],
  why: ['Why', '由谁安排'],
  ticks: ['nextTick queue', 'nextTick 队列'],
  ticksHelp: ['Node empties it before the microtasks.', 'Node 先清空它，再执行微任务。'],
  microtasks: ['Microtask queue', '微任务队列'],
  microtasksHelp: ['All of it runs whenever the stack empties.', '调用栈一清空，就全部执行完。'],
  tasks: ['Task queues', '任务队列（宏任务）'],
  tasksHelp: ['One task runs, and then the microtasks.', '每次取出一个任务，之后清空微任务。'],
  timers: ['Pending timers', '等待中的定时器'],
  timersHelp: ['A timer joins a queue only when it is due.', '定时器到期后才进入任务队列。'],
  frameCallbacks: ['Frame callbacks', '动画帧回调'],
  frameCallbacksHelp: ['They run just before the next paint.', '在下一次绘制之前执行。'],
  idleCallbacks: ['Idle callbacks', '空闲回调'],
  idleCallbacksHelp: ['They wait until nothing else is queued.', '没有其他任务时才执行。'],
  inFlight: ['In flight', '进行中的 I/O'],
  poolQueue: ['Thread pool queue', '线程池队列'],
  poolQueueHelp: ['Each waits for a thread to be free.', '等待线程池中有空闲线程。'],
  inFlightHelp: ['Each queues a task when it arrives.', '完成后会向队列加入一个任务。'],
  console: ['Console', '控制台'],
  showAll: ['Show what is to come', '显示后续输出'],
  screen: ['Screen', '画面'],
  picture: ['The page as last painted', '最近一次绘制的页面'],
  frameAt: ['as at {0}', '{0} 时'],
  unpainted: ['nothing painted yet', '尚未绘制'],
  more: ['and {0} more', '还有 {0} 个'],
  dueIn: ['in {0}', '{0} 后'],
  anonymous: ['(anonymous)', '（匿名函数）'],
  topLevel: ['(top level)', '（全局代码）'],

  at: ['{0} at {1}', '{1} 处的{0}'],
  joins: ['{0} joins the {1} queue.', '{0}进入{1}队列。'],
  waitsForTime: ['{0} waits until {1}.', '{0}要等到 {1}。'],
  waitsForIo: ['{0} is on its way.', '{0}正在进行。'],
  waitsForFrame: ['{0} waits for the next frame.', '{0}等待下一帧。'],
  waitsForIdle: ['{0} waits for an idle period.', '{0}等待空闲时段。'],
  threadWanted: ['{0} must wait, since every thread of the pool is busy.', '线程池已满，{0}必须等待。'],
  threadGot: ['{0} gets a thread of the pool.', '{0}获得了线程池中的一个线程。'],
  arrives: ['{0} has arrived, and joins the {1} queue.', '{0}已完成，进入{1}队列。'],
  isDue: ['{0} is due, and joins the {1} queue.', '{0}已到期，进入{1}队列。'],
  cancelled: ['{0} is cancelled.', '{0}被取消。'],
  begins: ['{0} begins.', '{0}开始。'],
  runs: ['{0} runs.', '{0}开始执行。'],
  runsAs: ['{0} leaves its queue, and runs as {1}.', '{0}出队，作为{1}执行。'],
  called: ['{0} is called, and goes on the stack.', '{0}被调用，压入调用栈。'],
  resumed: ['{0} goes on, and is back on the stack.', '{0}继续执行，重新压入调用栈。'],
  returned: ['{0} leaves the stack.', '{0}弹出调用栈。'],
  idle: ['Nothing is queued, so an idle period begins. It may last until {0}.', '队列已空，空闲时段开始，最长到 {0}。'],
  logged: ['{0} prints a line.', '{0}输出一行。'],
  remark: ['Note: {0}', '注意：{0}'],
  end: ['The run has ended.', '运行结束。'],
  cutShort: ['The report ends here, though the run went on.', '报告到此为止，但程序还继续运行过。'],
  notRun: ['Nothing has run yet.', '尚未运行。'],

  unwrapping: [
    'Hidden tick 1 of 2. {0} gives a promise to a promise, as `return Promise.resolve(4)` does. Only `then` can ' +
      'read a promise, and the engine makes that call in a microtask of its own.',
    '隐藏的微任务（1/2）。{0} 用一个 promise 去解决另一个 promise，例如 `return Promise.resolve(4)`。promise 的结果只能通过 `then` ' +
      '读取，引擎会单独用一个微任务来调用它。',
  ],
  passingOn: [
    'Hidden tick 2 of 2. This is the callback of that `then`. It hands the result from {0} to the outer promise, ' +
      'and only then can that one queue its own callbacks.',
    '隐藏的微任务（2/2）。这是刚才那次 `then` 的回调，它把 {0} 的结果交给外层 promise，此后外层 promise 的回调才能入队。',
  ],
  skipped: [
    'A hidden tick. {0} has no callback for this outcome, but passing the outcome on to the next promise still ' +
      'takes a microtask.',
    '隐藏的微任务。{0} 没有处理这种结果的回调，但把结果传给下一个 promise 仍要占用一个微任务。',
  ],
  afterFinally: [
    'A hidden tick. The `finally` at {0} waits for what its callback has returned, and then passes on the ' +
      'earlier outcome through a further promise.',
    '隐藏的微任务。{0} 处的 `finally` 先等待回调的返回值，再通过另一个 promise 把原来的结果传下去。',
  ],
  awaiting: [
    'The `await` at {0} takes a microtask even if its value is ready. The rest of the function is that microtask.',
    '即使值已就绪，{0} 处的 `await` 也要占用一个微任务，函数剩下的部分就是这个微任务。',
  ],
  combining: [
    'A hidden tick. The call at {0} hears of each promise through a `then` of its own, so its result comes one ' +
      'microtask later.',
    '隐藏的微任务。{0} 处的调用对每个 promise 都调用一次 `then`，所以它的结果要晚一个微任务。',
  ],
  ownJob: [
    'A hidden tick: the engine, or an API, passes a result from one promise to another.',
    '隐藏的微任务：引擎或某个 API 正把结果从一个 promise 传给另一个。',
  ],
  long: ['This task takes {0}.', '这个任务耗时 {0}。'],
  hidden: [
    'This task really took {0} in the interpreter. The virtual clock hides that, since computing takes no time on it.',
    '这个任务在解释器里实际耗时 {0}。虚拟时钟不计算运算时间，所以时间轴上看不出来。',
  ],
  share: ['{0} in {1}', '{1}：{0}'],
  hiddenTasks: ['The virtual clock hides a task that really took {0}.', '虚拟时钟掩盖了一个实际耗时 {0} 的任务。'],
  stepsLeftOut: [
    'This run was long. The report holds its first {0} steps, and leaves out {1}; --trace keeps them all.',
    '这次运行很长。报告只保留前 {0} 步，省略了 {1} 步；--trace 可以保留全部。',
  ],
  callsLeftOut: ['{0} calls in which nothing else happened are left out.', '省略了 {0} 次没有其他动作的函数调用。'],
  sampled: ['Only some of the later frames have a thumbnail.', '后面的帧只有一部分带缩略图。'],
};

/** jsloop names things in English. Each rule is applied in turn. @type {[RegExp, string][]} */
const TO_CHINESE = [
  [
    /forced layout: (\S+) reads style or geometry after the change at (\S+)/,
    '强制布局：$2 修改页面之后，$1 读取了样式或尺寸',
  ],
  [/forced layout: (\S+) reads style or geometry after a change/, '强制布局：页面修改之后，$1 读取了样式或尺寸'],
  [/\n {2}in /, '\n  位于 '],
  [/, called from /g, '，调用方是 '],
  [/the timer is (.+?) late/, '定时器晚了 $1'],
  [/(\d+) frames? dropped/, '丢了 $1 帧'],
  [/, held up by a run of shorter tasks/, '，被一连串短任务耽误'],
  [/, held up by /, '，原因是'],
  [/, which ran for /, '运行了 '],
  [/ with (\d+) microtasks, (.+) in all/, '及其 $1 个微任务共运行了 $2'],
  [/, outside your functions/, '（你的函数之外）'],
  [/clamped: timers nested more than five deep .* the delay of /, '嵌套超过五层的定时器至少等待 4 ms：'],
  [/no idle period came in time, .*/, '没有及时等到空闲时段，超时后作为普通任务执行'],
  [
    /the page was stopped: (.*), with its microtasks, has run for over (\w+).*/,
    '页面已被终止：$1及其微任务运行超过了 $2',
  ],
  [/stopped after (\d+ s) of page time .* still pending: /, '页面时间到达 $1 后停止；仍在等待：'],
  [/ came before /g, ' 先于 '],
  [/ came after /g, ' 晚于 '],
  [/ took more than /g, ' 耗时超过 '],
  [/(\d+ ms) timer/g, '$1 定时器'],
  [/(\d+ ms) interval/g, '$1 间隔定时器'],
  [/(`[^`]+`) listener/g, '$1 监听器'],
  [/`await` in (\S+\(\))/g, '$1 中的 `await`'],
  [/skipped (`\w+`)/g, '被跳过的 $1'],
  [/\bload of (\S+)/g, '$1 的加载'],
  [/(`\w+`) of a file/g, '文件的 $1'],
  [/^(.+) phase$/, '$1 阶段'],
  .../** @type {[string, string][]} */ (
    Object.entries({
      'unwrapping of a promise': 'promise 解包',
      'passing on of the unwrapped result': '解包结果的传递',
      'wait for the result of `finally`': '对 `finally` 结果的等待',
      'promise job of a library': '库里的 promise 任务',
      'promise job': 'promise 任务',
      'promise callback': 'promise 回调',
      'start of parsing': '解析开始',
      'end of parsing': '解析结束',
      'start of the process': '主脚本',
      'end of the process': '进程结束',
      'rendering update': '渲染更新',
      'forced layout': '强制布局',
      'window message': '窗口消息',
      'port message': '端口消息',
      'posted message': '消息',
      'user interaction': '用户交互',
      'DOM manipulation': 'DOM 操作',
      'frame callback': '动画帧回调',
      'idle callback': '空闲回调',
      'the function': '函数',
      networking: '网络',
      microtask: '微任务',
      rendering: '渲染',
      listener: '监听器',
      callback: '回调',
      script: '脚本',
      module: '模块',
      layout: '布局',
      paint: '绘制',
      timers: '定时器',
      timer: '定时器',
      frame: '帧',
      task: '任务',
    })
  ).map(
    ([english, chinese]) =>
      /** @type {[RegExp, string]} */ ([new RegExp(`(?<![\\w\`(./-])${english}(?![\\w\`(.:/-])`, 'g'), chinese]),
  ),
  [/(?: set| queued| added| begun)? at (\S+:\d+)/g, '（$1）'],
  [/\bthe /g, ''],
];

export const speech = { isChinese: false };

/** @param {Record<string, [string, string]>} more */
export const addWords = (more) => Object.assign(WORDS, more);

/** @param {string} key @param {(string | number)[]} values */
export const say = (key, ...values) =>
  WORDS[key][Number(speech.isChinese)].replace(/\{(\d)\}/g, (_, index) => String(values[index]));

/** For what jsloop itself has worded, and never for what a page has printed. @param {string} english */
export const translate = (english) =>
  speech.isChinese ? TO_CHINESE.reduce((text, rule) => text.replace(...rule), english) : english;

/** Fills each element that names its words or its tip. */
export function showWords() {
  document.documentElement.lang = speech.isChinese ? 'zh-CN' : 'en';
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll('[data-words], [data-tip]')
  )) {
    const { words, tip } = element.dataset;
    if (words) element.textContent = say(words);
    if (tip) element.title = say(tip);
    if (tip && !words) element.ariaLabel = say(tip);
  }
}
