// The ways to begin a gesture: the pad beside what is pointed at, the menu, and the keys.
const pad = (() => {
  const [layer, stage] = ["gestures", "stage"].map((id) => document.getElementById(id));
  const [buttons, menu, handle, box, firstStep, hint] = ["pad", "gesture-menu", "head-handle", "ask", "first-step", "gesture-hint"].map((name) => layer.querySelector(`.${name}`));
  const [GAP, FEW_STATES, WAIT] = [8, 5, 400];
  let [pointedAt, leaving, inMenu, shown] = [];

  // By its corner in the window, and never beyond the canvas.
  const put = (element, x, y) => {
    const { left, top, width, height } = layer.getBoundingClientRect();
    const within = (wanted, size, room) => Math.max(4, Math.min(wanted, room - size - 4));
    Object.assign(element.style, { left: `${within(x - left, element.offsetWidth, width)}px`, top: `${within(y - top, element.offsetHeight, height)}px` });
  };
  const putBeside = (element, { left, right, top, bottom }, y) => {
    const [view, width] = [layer.getBoundingClientRect(), element.offsetWidth];
    if (right + GAP + width < view.right) put(element, right + GAP, y);
    else if (left - GAP - width > view.left) put(element, left - GAP - width, y);
    else put(element, right - width, bottom + GAP + element.offsetHeight < view.bottom ? bottom + GAP : top - GAP - element.offsetHeight);
  };
  const boxOf = (part) => parts.faceOf(part).getBoundingClientRect();
  const isInView = (rectangle) => {
    const [{ x, y }, view] = [middleOf(rectangle), stage.parentElement.getBoundingClientRect()];
    return x > view.left && x < view.right && y > view.top && y < view.bottom;
  };
  const offer = (holder, subject) => {
    for (const button of holder.querySelectorAll("[data-gesture]")) button.hidden = !commands.suits(button, subject);
  };

  const placeQuestion = ({ subject, form, point, target }) => {
    const part = subjects.partOf(target ?? subject);
    if (!part) return;
    const at = point && !target ? new DOMRect(point.x, point.y) : boxOf(part);
    if (!form.matches(".in-place")) return putBeside(box, at, at.top - GAP);
    form.style.width = `${Math.max(at.width, 170)}px`;
    put(box, middleOf(at).x - box.offsetWidth / 2, at.top - 2);
  };

  const update = () => {
    const focused = stage.contains(document.activeElement) && parts.at(document.activeElement);
    const part = (pointedAt?.isConnected && pointedAt) || focused || parts.all(":is(.state, .caption).is-selected")[0];
    shown = subjects.of(part);
    layer.classList.toggle("is-open", Boolean(asking.current()) || !menu.hidden);
    if (asking.current()) placeQuestion(asking.current());
    buttons.hidden = !shown || Boolean(asking.current()) || !menu.hidden || !isInView(boxOf(part));
    const head = !buttons.hidden && part.closest(".arrow")?.querySelector(".head").getBoundingClientRect();
    handle.hidden = !head || !isInView(head);
    if (buttons.hidden) return;
    offer(buttons, shown);
    const [{ x, y }, at] = [freeSpot(part, buttons, layer), boxOf(part)];
    put(buttons, at.x + x, at.y + y);
    if (head) put(handle, middleOf(head).x - handle.offsetWidth / 2, middleOf(head).y - handle.offsetHeight / 2);
  };
  const follow = () => {
    let isGliding = true;
    const step = () => {
      update();
      if (isGliding) requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
    queueMicrotask(() => gliding.afterwards(() => (isGliding = false)));
  };

  const guide = () => {
    const count = Object.values(subjects.all()).filter(({ isState }) => isState).length;
    const hadFocus = firstStep.hidden && [document.body, stage.parentElement].includes(document.activeElement);
    firstStep.hidden = count > 0;
    hint.hidden = !count || count > FEW_STATES;
    if (!count && hadFocus) firstStep.querySelector("input").focus();
  };
  firstStep.addEventListener("submit", (event) => {
    event.preventDefault();
    const { label } = event.target.elements;
    if (!label.value.trim()) return label.focus();
    commands.addFirst(label.value.trim(), event.submitter.value);
    label.value = "";
  });

  stage.addEventListener("picture-shown", guide);
  stage.addEventListener("picture-shown", follow);
  layer.addEventListener("sketched", guide);
  layer.addEventListener("asking-changed", update);
  for (const name of ["panzoomchange", "focusin"]) stage.addEventListener(name, update);
  document.addEventListener("marks-changed", update);
  new ResizeObserver(update).observe(box);

  const isOnTheWay = (x, y) => {
    const part = subjects.partOf(shown);
    const spans = (...boxes) => [[x, "left", "right"], [y, "top", "bottom"]].every(([at, from, to]) => boxes.some((box) => box[from] <= at) && boxes.some((box) => at <= box[to]));
    return part && !spans(boxOf(part)) && spans(boxOf(part), buttons.getBoundingClientRect());
  };
  // It waits a moment before it goes, so that the pointer can get to it, over a track's ground and whatever lies between.
  layer.parentElement.addEventListener("pointermove", ({ target, buttons: isPressed, clientX, clientY }) => {
    if (isPressed) return;
    const [part, arrow] = [parts.at(target), target.closest(".arrow")];
    const isSameArrow = !target.closest(".caption") && arrow && pointedAt?.closest(".arrow") === arrow;
    const isOnPad = target.closest(".pad, .head-handle");
    if (part || isOnPad) leaving = clearTimeout(leaving);
    else leaving ??= setTimeout(() => pointAt(undefined), WAIT);
    if (!part || part === pointedAt || isSameArrow) return;
    if (!buttons.hidden && (target.matches(".outline:not(.body)") || isOnTheWay(clientX, clientY))) leaving = setTimeout(() => pointAt(part), WAIT);
    else pointAt(part);
  });
  const pointAt = (part) => {
    [pointedAt, leaving] = [part];
    update();
  };
  stage.addEventListener("keydown", () => pointAt(undefined));

  const items = () => [...menu.children].filter((each) => !each.hidden);
  const openMenu = (subject, point) => {
    [inMenu, menu.hidden] = [subject, false];
    sending.beingAsked.add(subject);
    offer(menu, subject);
    menu.querySelector("[data-gesture=disable]").ariaChecked = Boolean(subjects.factsOf(subject).off);
    const at = boxOf(subjects.partOf(subject));
    if (point) put(menu, point.x, point.y);
    else putBeside(menu, at, at.top);
    items()[0].focus({ preventScroll: true });
    update();
  };
  const closeMenu = () => {
    if (menu.hidden) return;
    parts.focus(subjects.partOf(inMenu));
    sending.beingAsked.delete(inMenu);
    menu.hidden = true;
    update();
  };
  document.addEventListener("pointerdown", ({ target }) => menu.contains(target) || closeMenu(), true);
  on("click", "#gestures [data-gesture]", ({ dataset, parentElement }) => {
    const subject = parentElement === menu ? inMenu : shown;
    closeMenu();
    commands.begin(dataset.gesture, subject);
  });
  on("click", "[data-opens-menu]", () => openMenu(shown));
  on("contextmenu", ".gesture-menu", (_, event) => event.preventDefault());
  const onPart = (name, handler) => stage.addEventListener(name, (event) => {
    const subject = subjects.of(parts.at(event.target));
    if (!subject) return;
    event.preventDefault();
    handler(subject, event);
  });
  onPart("contextmenu", (subject, { clientX: x, clientY: y, button }) => openMenu(subject, button === 2 && { x, y }));
  onPart("dblclick", (subject) => commands.begin("rename", subject));

  // With an input method or another alphabet on, a key is known by where it lies.
  const keyOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? key.toUpperCase() : key === "Backspace" ? "Delete" : code.replace(/^Key/, ""));
  const obey = (subject, event) => {
    if (!subject || event.ctrlKey || event.metaKey || event.altKey) return;
    const entry = [...menu.children].find((each) => each.ariaKeyShortcuts === keyOf(event) && commands.suits(each, subject));
    const wantsMenu = keyOf(event) === "M" || event.key === "ContextMenu" || (event.shiftKey && event.key === "F10");
    if (!entry && !wantsMenu) return;
    event.preventDefault();
    closeMenu();
    if (entry) commands.begin(entry.dataset.gesture, subject);
    else openMenu(subject);
  };
  stage.addEventListener("keydown", (event) => obey(subjects.of(parts.at(event.target)), event));
  menu.addEventListener("keydown", (event) => {
    const [all, at] = [items(), items().indexOf(event.target)];
    const next = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) all.at(next).focus();
    else if (["Escape", "Tab"].includes(event.key)) closeMenu();
    else return obey(inMenu, event);
    event.preventDefault();
  });

  return { subject: () => shown };
})();
