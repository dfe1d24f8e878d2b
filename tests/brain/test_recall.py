import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.base.times import parse_instant, rfc3339
from hub.errors import Invalid, NotFound
from tests.brain.samples import UNRELATED, ids, texts


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        (
            "edit lib/cart-v2.py, it won't build with C++",
            ["lib/cart-v2.py", "lib\\cart-v2.py", "cart-v2.py", "won't", "won’t", "C++"],
        ),
        ("請求書の送信が失敗する", ["請求書", "送信", "書"]),
        ("重启redis后缓存丢失", ["缓存", "redis"]),
        ("결제가 실패합니다", ["결제"]),
        (
            "parseInvoiceTotal ignores max_retry_count",
            ["invoice total", "retry count", "parseinvoicetotal", "maxRetryCount"],
        ),
        ("Café façade für Zürich", ["cafe", "ZURICH", "cafe\u0301"]),
        ("Ошибка оплаты", ["ошибка"]),
        ("done ✅ with null", ["✅", "null"]),
    ],
)
def test_code_and_any_script_are_found(rose, text, queries):
    for other in UNRELATED[3:6]:
        rose.remember(text=other)
    rose.remember(text=text)
    assert [texts(rose.recall(query=query)) for query in queries] == [[text]] * len(queries)


def test_any_text_is_a_valid_query(rose):
    rose.remember(text="do NOT use a:b (ever)")
    assert texts(rose.recall(query='"')) == []
    assert len(rose.recall(query="NOT").results) == len(rose.recall(query="a:b (").results) == 1

    @settings(max_examples=40)
    @given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1))
    def check(text):
        saved = rose.remember(text=f"{text} anchor")
        found = rose.recall(query=f"{text} anchor", limit=100).results
        assert {hit.id: hit.score for hit in found}[saved.id] > 0.9
        assert all(0 <= hit.score <= 1 for hit in rose.recall(query=text).results)

    check()


def test_a_whole_name_ranks_above_its_parts(rose):
    whole = rose.remember(text="parseInvoiceTotal ignores discounts").id
    apart = rose.remember(text="parse the invoice total, ignoring discounts").id
    assert ids(rose.recall(query="parseInvoiceTotal")) == [whole, apart]
    assert ids(rose.recall(query="invoice total")) == [apart, whole]


def test_more_of_the_words_rank_higher(rose):
    for text in ("The queue is long", "Billing queue uses RabbitMQ", *UNRELATED):
        rose.remember(text=text)
    found = rose.recall(query="which broker did we choose for the billing queue")
    assert texts(found) == ["Billing queue uses RabbitMQ", "The queue is long"]


def test_scores_are_absolute_and_a_threshold_drops_the_weakest(rose):
    for text in ("rotate signing keys monthly", "keys to the office", *UNRELATED):
        rose.remember(text=text)
    exact, weak = rose.recall(query="rotate signing keys monthly").results
    assert (exact.text, exact.score) == ("rotate signing keys monthly", 1)
    assert 0 < weak.score < 0.75
    assert ids(rose.recall(query="rotate signing keys monthly", min_score=0.75)) == [exact.id]
    assert rose.recall(query="purple giraffe juggles office chairs").results[0].score < 0.4


def test_handoffs_decisions_and_todos_are_found_and_read_by_id(rose):
    handoff = rose.handoff(
        summary="Moved the ledger", decisions=["Ledger stays"], todos=["Ledger docs"]
    )
    hits = {hit.kind: hit for hit in rose.recall(query="ledger").results}
    assert hits.keys() == {"handoff", "decision", "todo"}
    for kind, hit in hits.items():
        assert (
            ids(rose.recall(query="ledger", kind=kind)) == ids(rose.recall(id=hit.id)) == [hit.id]
        )
    rose.todo(action="done", id=handoff.todos[0])
    assert rose.recall(kind="todo").results[0].state == "done"
    with pytest.raises(NotFound):
        rose.recall(id="m-nothing")


def test_filters_apply_before_the_limit(team, rose):
    long_ago = rfc3339(team.clock.now + 1)
    bo = team.boot("Bo Bot")
    wanted = bo.remember(
        text="the cache, among many other matters", kind="bugfix", topics=["Perf"]
    ).id
    team.clock.advance(60)
    for number in range(120):
        rose.remember(text=f"cache cache {number}")
    filters = [
        {"kind": "bugfix"},
        {"topics": '["perf", "other"]'},
        {"agent": "bo bot"},
        {"agent": bo.handle},
        {"until": long_ago},
    ]
    for each in filters:
        assert (
            ids(rose.recall(query="cache", limit=1, **each)) == ids(rose.recall(**each)) == [wanted]
        )
    assert ids(bo.recall(agent=bo.session)) == [wanted]
    assert ids(rose.recall(query="cache", kind="bugfix", agent="rose")) == []


def test_without_a_query_it_is_a_timeline_with_pages(team, rose):
    for number in range(5):
        rose.remember(text=f"step {number}")
        team.clock.advance(number % 2)
    pages = [rose.recall(limit=2, offset=offset) for offset in (0, 2, 4)]
    assert [text[-1] for page in pages for text in texts(page)] == list("43210")
    assert [page.more for page in pages] == [True, True, False]


def test_dates_are_utc_unless_they_have_an_offset(team, rose):
    team.clock.now = parse_instant("2028-03-09T22:30:00Z")
    rose.remember(text="late note")
    for zone in ("UTC", "Asia/Tokyo"):
        printed = team.cli("recall", "--since", "2028-03-10", env={"TZ": zone}).stdout
        assert printed == "Nothing found since 2028-03-10T00:00:00.000Z.\n"
    found = rose.recall(since="2028-03-10T00:00:00+09:00")
    assert (texts(found), found.since) == (["late note"], "2028-03-09T15:00:00.000Z")
    team.clock.advance(86_400)
    assert [
        len(rose.recall(since=since).results) for since in ("yesterday", "7d", "today", None, "")
    ] == [1, 1, 0, 1, 1]
    with pytest.raises(Invalid, match="`since`"):
        rose.recall(since="null")
    with pytest.raises(Invalid, match="Swap"):
        rose.recall(since="today", until="7d")


def test_a_long_text_is_an_excerpt_around_the_match_until_asked_for_by_id(rose):
    text = "Nothing to see. " * 300 + "The flux capacitor leaks. " + "Move along. " * 300
    saved = rose.remember(text=text)
    [hit] = rose.recall(query="leaking capacitor").results
    assert hit.excerpt and len(hit.text) <= 500 and "flux capacitor leaks" in hit.text
    assert texts(rose.recall(id=saved.id)) == [text]


def test_the_author_and_date_in_a_question_break_a_tie(team):
    team.clock.now = parse_instant("2031-05-10")
    early = team.boot("rose").remember(text="Raised the pool size").id
    team.clock.now = parse_instant("2031-08-10")
    late = team.boot("bo").remember(text="Raised the pool size").id
    questions = {
        "pool size": late,
        "what did Rose do to the pool size": early,
        "pool size in May": early,
        "pool size on 9 May 2031": early,
        "pool size 2031-05-10": early,
        "pool size on February 30, 2031": late,
    }
    assert {q: ids(team.api.recall(query=q))[0] for q in questions} == questions


def test_a_neighbour_in_the_session_is_lifted_but_never_from_nothing(team, rose):
    rose.remember(text="Why does the checkout hang on Safari?")
    answer = rose.remember(text="It hangs on a cookie").id
    rose.remember(text="Lunch is at noon")
    other = team.boot("bo").remember(text="It hangs on a lock").id
    assert ids(rose.recall(query="checkout hangs safari"))[1:] == [answer, other]


def test_common_words_score_low_unless_they_are_the_whole_text(rose):
    for text in ("Keep UTC and convert over the wire", "To be or not to be", "Totals may be null"):
        rose.remember(text=text)
    for query in ("and", "the", '"AND ( *', "to be", "over"):
        scores = [hit.score for hit in rose.recall(query=query).results]
        assert scores and max(scores) < 0.2
    assert texts(rose.recall(query="To be or not to be", min_score=0.99)) == ["To be or not to be"]
    assert texts(rose.recall(query="null", min_score=0.4)) == ["Totals may be null"]


def test_a_key_is_read_like_an_id(rose):
    rose.remember(text="Prices are in cents", key="money")
    rose.remember(text="Something else")
    assert texts(rose.recall(key="money")) == ["Prices are in cents"]
    with pytest.raises(NotFound):
        rose.recall(key="time")
