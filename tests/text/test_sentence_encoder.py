"""The default network under other configurations, against NumPy. The first run downloads it."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file

from divtopic import InputError
from divtopic.cli import in_shell_terms
from divtopic.text.sentence_encoder import (
    DEFAULT_NAME,
    DEFAULT_REVISION,
    TOKENIZER,
    WEIGHTS,
    ModelFiles,
    SentenceEncoder,
    open_encoder,
)

TEXT, POOLING = "the parcel came late", "1_Pooling/config.json"


def states_of(text):
    encoder = open_encoder()
    return encoder._run(encoder._tokens(text))


def unit(vector):
    return vector / np.linalg.norm(vector)


def modules(*kinds):
    return [{"path": f"{n}_{kind}", "type": f"sentence_transformers.models.{kind}"} for n, kind in enumerate(kinds)]


@pytest.fixture
def model(tmp_path):
    """Makes a folder of the default network and the given JSON files."""
    for name in (TOKENIZER, WEIGHTS[0]):
        shutil.copy(ModelFiles(DEFAULT_NAME, DEFAULT_REVISION).path(name), tmp_path / Path(name).name)

    def make(files):
        for name, settings in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(settings))
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode": "cls"}, lambda h: h[0]),
        ({"pooling_mode_lasttoken": True, "pooling_mode_mean_tokens": False}, lambda h: h[-1]),
        ({"pooling_mode": "weightedmean"}, lambda h: np.arange(1, len(h) + 1) @ h),
        ({"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True}, lambda h: np.r_[h.max(0), h.mean(0)]),
        ({"pooling_mode": ["mean_sqrt_len_tokens", "cls"]}, lambda h: np.r_[h.sum(0) / len(h) ** 0.5, h[0]]),
    ],
)
def test_pooling(model, pooling, expected):
    encoder = open_encoder(model({POOLING: pooling}))
    assert not encoder.is_default
    np.testing.assert_allclose(encoder.vector(TEXT), unit(expected(states_of(TEXT))), atol=1e-6)


def test_a_prompt_a_dense_layer_and_a_shorter_vector(model):
    files = {
        "modules.json": modules("Transformer", "Pooling", "Dense", "Normalize"),
        POOLING: {"pooling_mode": "mean", "include_prompt": False},
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
        "config_sentence_transformers.json": {
            "prompts": {"q": "query: "},
            "default_prompt_name": "q",
            "truncate_dim": 5,
        },
    }
    weight, bias = np.random.default_rng(0).normal(0, 0.1, (8, 384)).astype(np.float32), np.ones(8, np.float32)
    save_file({"linear.weight": weight, "linear.bias": bias}, model(files) / "2_Dense/model.safetensors")
    expected = np.tanh(weight @ states_of(f"query: {TEXT}")[3:].mean(axis=0) + bias)[:5]
    np.testing.assert_allclose(open_encoder(model({})).vector(TEXT), unit(expected), atol=1e-6)


@pytest.mark.parametrize(
    "files", [{"sentence_bert_config.json": {"max_seq_length": 6}}, {"tokenizer_config.json": {"model_max_length": 6}}]
)
def test_a_long_text_is_read_in_windows(model, files):
    ending = "my tooth still hurts"
    expected = (unit(states_of(TEXT).mean(axis=0)) + unit(states_of(ending).mean(axis=0))) / 2
    np.testing.assert_allclose(open_encoder(model(files)).vector(f"{TEXT} {ending}"), expected, atol=1e-6)


def test_lower_casing(model):
    tokenizer = json.loads((model({}) / TOKENIZER).read_text("utf-8"))
    tokenizer["normalizer"]["lowercase"] = False
    cased = open_encoder(model({TOKENIZER: tokenizer}))
    lowering = open_encoder(model({"sentence_bert_config.json": {"do_lower_case": True}}))
    assert cased.vector(TEXT) @ cased.vector(TEXT.upper()) < 0.9
    assert np.array_equal(lowering.vector(TEXT.upper()), cased.vector(TEXT))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({POOLING: {"pooling_mode": "median"}}, "median"),
        ({POOLING: {"pooling_mode_median_tokens": True}}, "median"),
        ({"modules.json": modules("Transformer", "LSTM")}, "LSTM"),
        ({"modules.json": [{"path": "", "type": "custom.Transformer"}]}, "custom.Transformer"),
        ({"modules.json": modules("Transformer", "Pooling")}, "no 1_Pooling"),
        ({"modules.json": modules("Dense"), "0_Dense/config.json": {}}, "no 0_Dense/model.safetensors"),
        ({"modules.json": modules("Dense"), "0_Dense/config.json": {"activation_function": "torch.nn.GELU"}}, "GELU"),
        ({"config.json": {"architectures": ["GPTForCausalLM"]}}, "writing text"),
        ({"model_quantized.onnx": "not a model"}, "damaged"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(model, files, cause):
    with pytest.raises(InputError, match=cause):
        open_encoder(model(files))


def test_a_named_model_is_listed_once_and_its_settings_are_fetched(model, tmp_path_factory, monkeypatch):
    folder, assets, asked = model({POOLING: {"pooling_mode": "cls"}}), tmp_path_factory.mktemp("assets"), []
    expected = unit(states_of(TEXT)[0])
    names = [TOKENIZER, POOLING, "model_quantized.onnx", "model_quantized.onnx_data", "model.safetensors"]
    info = SimpleNamespace(sha="abc", siblings=[SimpleNamespace(rfilename=name) for name in names])
    monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *_: assets)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: info)
    monkeypatch.setattr(
        huggingface_hub, "hf_hub_download", lambda _, name, revision: asked.append(name) or folder / name
    )
    first = SentenceEncoder("example/model")
    assert set(asked) == set(names[:4]) and first.revision == "abc"
    monkeypatch.setattr(huggingface_hub, "model_info", None)
    for revision in (None, "abc"):
        assert np.allclose(SentenceEncoder("example/model", revision).vector(TEXT), expected)


def test_the_advice_for_working_offline_suits_the_command_line(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InputError) as caught:
        SentenceEncoder(DEFAULT_NAME, DEFAULT_REVISION)
    assert in_shell_terms(str(caught.value)).endswith("copy that folder here, and pass --embeddings 'encoder'.")
    assert in_shell_terms('Pass embeddings="a/b".') == 'Pass --embeddings "a/b".'
