// Runs in the page: runs the notebook, then moves the sliders of its two cells in turns.
// Returns each cell's times, in milliseconds.
async (label, reach, moves) => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
  async function until(ready) {
    while (!ready()) await pause();
  }

  const session = () => window.jupyterapp?.shell.currentWidget?.sessionContext;
  const picture = (cell) => cell.querySelector(".jp-OutputArea img");

  // Let the kernel finish with the last move, and the page with that request.
  async function settle() {
    for (let round = 0; round < 3; round++) {
      await new Promise(requestAnimationFrame);
      await session().session.kernel.requestExecute({ code: "", silent: true }).done;
    }
    await pause();
  }

  // Press a key on the slider, and wait until a different picture in its cell has loaded.
  function timeOneMove(slider, key) {
    const cell = slider.closest(".jp-Cell");
    const old = picture(cell).src;
    return new Promise((resolve) => {
      const start = performance.now();
      function loaded(event) {
        if (event.target.src == old) return;
        cell.removeEventListener("load", loaded, true);
        resolve(performance.now() - start);
      }
      cell.addEventListener("load", loaded, true);
      slider.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", { key }));
    });
  }

  await until(() => session()?.kernelDisplayStatus == "idle");
  await jupyterapp.commands.execute("notebook:run-all-cells");
  const [ours, theirs] = document.querySelectorAll(".jp-Notebook .jp-Cell");
  await until(() => picture(ours) && picture(theirs));
  const named = (slider) => slider.querySelector(".widget-label").textContent == label;
  const sliders = [
    [...ours.querySelectorAll(".widget-slider")].find(named),
    theirs.querySelector(".widget-slider"),
  ];
  const times = [[], []];
  for (let move = 0; move < moves; move++) {
    const key = Math.floor(move / reach) % 2 ? "Left" : "Right";
    for (const [side, slider] of sliders.entries()) {
      await settle();
      times[side].push(await timeOneMove(slider, key));
    }
  }
  await jupyterapp.serviceManager.sessions.shutdownAll();
  return times;
}
