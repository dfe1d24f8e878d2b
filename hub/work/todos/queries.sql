-- add: A new todo, or the text of one that came without it.
INSERT INTO todos (log, id, text, state, taker, agent, author, recipient, reserved_until, handoff,
                   origin, added, added_at, changed_at, entry)
VALUES (:log, :id, :text, 'open', '', '', :author, :recipient, :reserved_until, :handoff,
        :origin, :entry, :added_at, :added_at, :entry)
ON CONFLICT (log, id) DO UPDATE SET text = excluded.text, added = :entry, entry = :entry;

-- need: Make a todo wait for another.
INSERT INTO todo_needs (log, id, needs, entry) VALUES (:log, :id, :needs, :entry)
ON CONFLICT DO NOTHING;

-- move: Mark a todo as taken, finished, or open again.
UPDATE todos
SET state = :state, taker = :taker, agent = :agent, recipient = :recipient,
    reserved_until = :reserved_until, changed_at = :changed_at, entry = :entry
WHERE log = :log AND id = :id;

-- blanks: A todo that has one of these in place of its text is off the board.
('[erased]', '[withheld]');

-- unmet: The unfinished todos that `t` must wait for.
SELECT n.needs FROM todo_needs AS n CROSS JOIN todos AS other
WHERE n.log = t.log AND n.id = t.id AND other.log = t.log AND other.id = n.needs
  AND other.state IN ('open', 'taken') AND other.text NOT IN {blanks};

-- columns: The columns of a Row.
SELECT t.id, t.text, t.state, t.taker, t.agent, t.author, t.recipient, t.reserved_until,
       t.added, t.added_at, t.origin, EXISTS ({unmet})
FROM todos AS t WHERE t.log = :log;

-- on_board: The todos that have their text.
{columns} AND t.text NOT IN {blanks};

-- by_ids: Some todos.
{columns} AND t.id IN :ids;

-- oldest: The todos in a state, from a place on.
{on_board} AND t.state = :state AND t.added >= :start ORDER BY t.added LIMIT :limit;

-- newest: The latest todos in a state.
{on_board} AND t.state = :state AND t.added >= :start ORDER BY t.added DESC LIMIT :limit;

-- addressed: The open todos that are meant for a session.
{on_board} AND t.recipient IN (:handle, :slug) AND t.state = 'open' ORDER BY t.added LIMIT :limit;

-- taken_by: The todos that a session has taken.
{columns} AND t.state = 'taken' AND t.taker = :handle ORDER BY t.added;

-- next: The oldest todo that anyone may start now.
{on_board} AND t.state = 'open' AND t.reserved_until <= :now AND NOT EXISTS ({unmet})
ORDER BY t.added LIMIT 1;

-- next_addressed: The oldest that is meant for a session, and can start.
{on_board} AND t.recipient IN (:handle, :slug) AND t.state = 'open' AND NOT EXISTS ({unmet})
ORDER BY t.added LIMIT 1;

-- count: How many todos are in a state, up to a limit.
SELECT count(*) FROM (SELECT 1 FROM todos WHERE log = :log AND state = :state AND added >= :start
                      AND text NOT IN {blanks} LIMIT :limit) AS counted;

-- needs_of: What each of some todos comes after.
SELECT id, needs FROM todo_needs WHERE log = :log AND id IN :ids ORDER BY id, needs;
