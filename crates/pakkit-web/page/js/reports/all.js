// The tabs beside the files.

import { compare } from "./compare.js";
import { conflicts } from "./conflicts.js";
import { lint } from "./lint.js";
import { needs } from "./needs.js";
import { order } from "./order.js";
import { hasPatches, patches } from "./patches.js";
import { search } from "./search.js";

/** @import { Route } from "../base/route.js" */
/** @import { Source } from "../base/types.js" */

/** @param {Source} source */
const isGame = ({ place }) => Boolean(place.game && !place.layer && !place.inside?.length);

/** @param {Source} source */
const hasScenes = (source) => source.has_maps || isGame(source);

/** @type {{id: string, title: string, fits: (source: Source) => boolean, show: (source: Source, route: Route) => HTMLElement}[]} */
export const REPORTS = [
  { id: "search", title: "Search", fits: () => true, show: search },
  { id: "order", title: "Load order", fits: isGame, show: order },
  { id: "conflicts", title: "Conflicts", fits: isGame, show: conflicts },
  { id: "patches", title: "Patches", fits: (source) => isGame(source) && hasPatches(source), show: patches },
  { id: "lint", title: "Lint", fits: isGame, show: lint },
  { id: "needs", title: "Needs", fits: hasScenes, show: needs },
  { id: "compare", title: "Compare", fits: () => true, show: compare },
];
