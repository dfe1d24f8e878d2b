// A view has a name, a title, a one-line `summary`, `load` and `render`.
// It may have `controls`, which stay on screen when loading fails, and a `count` for its link.

import brain from "./brain.js";
import conflicts from "./conflicts.js";
import handoffs from "./handoffs.js";
import ledger from "./ledger.js";
import overview from "./overview.js";
import todos from "./todos.js";

export const VIEWS = [overview, conflicts, todos, handoffs, brain, ledger];
