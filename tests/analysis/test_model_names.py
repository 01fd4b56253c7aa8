"""Names from a function, and from a mock server on this machine that fails in each way that a real one can."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import divtopic
from divtopic import InputError
from divtopic.analysis.model_names import INSTRUCTIONS, KEY_VARIABLE, ask_for_names, naming_prompts, read_answer

SUBJECTS = [
    "soup salad lunch bread",
    "bus train parking bicycle",
    "laptop printer wifi screen",
    "wage bonus pension tax",
]
KEY = "made-up-key"


@pytest.fixture(scope="module")
def summary():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(SUBJECTS[row % 4].split(), 5)) for row in range(80)]
    texts = [f"{text} 07700 900{row:03} w{row}@example.org" for row, text in enumerate(texts)]
    return divtopic.summarize(texts, 4)


@pytest.fixture
def assignment(summary):
    return summary.assignment


def answer(name, description="About it."):
    return json.dumps({"name": name, "description": description})


def completion(content):
    return json.dumps({"choices": [{"index": 0, "message": {"role": "assistant", "content": content}}]})


@pytest.fixture
def server():
    """Answers each request with `server.reply(number of requests so far)`: a status and a body, or None to hang."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            mock.seen.append(
                (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            if (reply := mock.reply(len(mock.seen))) is None:
                finished.wait()
                return
            self.send_response(reply[0])
            for header in ("Content-Type: application/json", "Location: /elsewhere", "Retry-After-Ms: 1"):
                self.send_header(*header.split(": "))
            self.end_headers()
            self.wfile.write(reply[1].encode())

        def log_message(self, *_):
            pass

    finished = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.seen, mock.address = [], f"http://127.0.0.1:{mock.server_port}/v1"
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        finished.set()
        mock.shutdown()


def test_what_is_shown_is_what_is_sent_and_it_is_masked(assignment, server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    server.reply = lambda n: (200, completion(answer(f"Name {n}")))
    named, notes = ask_for_names(assignment, "small", server.address)
    assert [one.name for one in named.values()] == ["Name 1", "Name 2", "Name 3", "Name 4"] and not notes
    sent = [body["messages"][0]["content"] for _, _, body in server.seen]
    assert sent == naming_prompts(assignment)
    assert "[number]" in sent[0] and not any("900" in prompt or "@" in prompt for prompt in sent)
    assert {(path, headers["Authorization"]) for path, headers, _ in server.seen} == {
        ("/v1/chat/completions", f"Bearer {KEY}")
    }


def test_another_services_key_is_not_sent(assignment, server, monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, KEY)
    server.reply = lambda n: (200, completion(answer(f"Name {n}")))
    assert ask_for_names(assignment, "small", server.address)[0]
    assert KEY not in str(server.seen[0][1])


def test_quotes_can_be_left_out(assignment):
    theme = json.loads(naming_prompts(assignment, quotes=0)[0].removeprefix(INSTRUCTIONS))
    assert theme["quotes"] == [] and sorted(theme["other themes"]) == sorted(assignment.labels[1:])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, completion(None)), "refused"),
        ((200, completion('{"name": "Cut o')), "not JSON"),
        ((200, completion(answer("name 1"))), "another theme's name"),
        ((200, '{"choices": []}'), "failed"),
        ((200, "<html>"), "failed"),
        ((401, json.dumps({"error": {"message": f"Bad key {KEY}"}})), KEY_VARIABLE),
        ((307, ""), "status 307"),
    ],
)
def test_a_fault_costs_one_theme_and_is_told(assignment, server, reply, cause):
    server.reply = lambda n: reply if n == 2 else (200, completion(answer(f"Name {n}")))
    named, (note,) = ask_for_names(assignment, "small", server.address)
    assert list(named) == [0, 2, 3] and "theme 1 " in note and cause in note and KEY not in note
    assert {path for path, _, _ in server.seen} == {"/v1/chat/completions"}


def test_a_timeout_is_told(assignment, server):
    server.reply = lambda n: None if n <= 2 else (200, completion(answer(f"Name {n}")))
    named, notes = ask_for_names(assignment, "small", server.address, timeout=1)
    assert 0 not in named and "timed out" in notes[0]


def test_a_dead_server_is_given_up(assignment, server):
    server.reply = lambda _: (500, "")
    named, notes = ask_for_names(assignment, "small", server.address)
    assert not named and "themes 0, 1, 2 " in notes[0] and "stopped" in notes[1] and len(server.seen) == 6


def test_a_function_that_raises_shows_no_secret(assignment):
    def model(prompt):
        raise RuntimeError(KEY)

    assert KEY not in " ".join(ask_for_names(assignment, model)[1])


@pytest.mark.parametrize(("model", "address"), [("small", None), ("small", ""), ("small", "localhost"), (None, None)])
def test_nothing_is_sent_without_a_server(assignment, model, address):
    with pytest.raises(InputError, match="address of its server"):
        ask_for_names(assignment, model, address)


@pytest.mark.parametrize(
    "text", [None, "[1]", answer(""), answer("12"), answer("word " * 9), answer(["a"]), '{"a":' * 790]
)
def test_an_unfit_answer_is_no_name(text):
    assert read_answer(text) is None


def test_an_answer_is_tamed():
    found = read_answer(f"<think>{answer('Draft')}</think>" + answer("Pay\x1b\u202e\ud83d 020 7946 0123", "é" * 400))
    assert found == ("Pay [number]", "é" * 300 + "…")


def test_names_are_kept_and_change_neither_a_count_nor_the_users_name(summary, tmp_path):
    numbers = iter(range(4))
    summary.name({0: "Mine"}).name_with(lambda _: answer(f"Name {next(numbers)}")).save(tmp_path / "a.divtopic")
    loaded = divtopic.load(tmp_path / "a.divtopic")
    assert loaded.labels == ["Mine", "Name 1", "Name 2", "Name 3"] and list(loaded.descriptions) == ["About it."] * 4
    assert list(loaded.assignment.model_named) == [False, True, True, True]
    assert np.array_equal(loaded.mentions, summary.mentions)
