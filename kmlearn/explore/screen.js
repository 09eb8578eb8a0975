// Shows the kernel's picture and caption, and reports drags and the picture's size in pixels.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function render({ model, el }) {
  const [width, height] = model.get("size");
  const stage = add(el, "div", "km-stage");
  const image = add(stage, "img", "km-picture");
  const caption = add(el, "div", "km-caption");
  const handles = [];
  Object.assign(stage.style, { maxWidth: `${width}px`, aspectRatio: `${width} / ${height}` });
  image.draggable = false;
  caption.role = "status";

  function send(name, value) {
    model.set(name, value);
    model.save_changes();
  }

  function place(handle, x, y) {
    handle.at = [x, y];
    Object.assign(handle.style, { left: `${100 * x}%`, top: `${100 * (1 - y)}%` });
  }

  function addHandle(index) {
    const handle = add(stage, "button", "km-handle");
    const moveTo = (x, y) => {
      const [left, bottom, right, top] = model.get("handles")[index].box;
      place(handle, clamp(x, left, right), clamp(y, bottom, top));
      send("dragged", { index, x: handle.at[0], y: handle.at[1], time: performance.now() });
    };
    handle.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const box = stage.getBoundingClientRect();
      moveTo((event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height);
    };
    handle.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      event.stopPropagation();
      const [across, up] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 30 : 6));
      moveTo(handle.at[0] + across / width, handle.at[1] + up / height);
    };
    return handle;
  }

  function showHandles() {
    const wanted = model.get("handles");
    while (handles.length > wanted.length) handles.pop().remove();
    while (handles.length < wanted.length) handles.push(addHandle(handles.length));
    wanted.forEach(({ label, x, y }, index) => {
      handles[index].title = `${label}: drag it, or use the arrow keys`;
      if (!handles[index].matches(":active")) place(handles[index], x, y);
    });
  }

  function showPicture() {
    image.src = model.get("png");
  }

  function showCaption() {
    caption.textContent = image.alt = model.get("caption");
    el.classList.toggle("km-failed", model.get("failed"));
  }

  const shows = { png: showPicture, handles: showHandles, caption: showCaption, failed: showCaption };
  for (const [name, show] of Object.entries(shows)) {
    model.on(`change:${name}`, show);
    show();
  }

  // One pixel of the picture to each pixel of the screen keeps it sharp and no bigger than needed.
  const watcher = new ResizeObserver(() => {
    if (stage.clientWidth) send("pixels", Math.round(stage.clientWidth * devicePixelRatio));
  });
  watcher.observe(stage);
  return () => watcher.disconnect();
}

export default { render };
