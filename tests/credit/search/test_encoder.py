import shutil
import sys

import numpy as np
import pytest
from huggingface_hub import constants

from tieout.models import encoder
from tieout.models.encoder import Encoder, EncoderUnavailable


def test_texts_of_one_meaning_lie_close_and_need_no_network(encoder_weights):
    vectors = Encoder(pytest.fail).encode(["buy back shares", "repurchase stock", "a wet dog", ""])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]


def test_a_vector_does_not_depend_on_its_company_and_reads_past_128_tokens(encoder_weights):
    encode, opening = Encoder().encode, "word " * 140
    together = encode([f"{opening} ships at sea", f"{opening} tax returns", "a loan"])
    assert (together[2] == encode(["a loan"])[0]).all()
    assert not np.allclose(together[0], together[1])


def test_the_size_is_said_first_and_a_failed_download_names_the_fix(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    notices = []
    lazy = Encoder(notices.append)
    assert lazy.encode([]).shape == (0, 384)
    assert not notices
    with pytest.raises(EncoderUnavailable, match=r"could not be downloaded.*Check the network"):
        lazy.encode(["a loan"])
    assert "(24 MB)" in notices[0]


def test_damaged_weights_name_the_folder_to_delete(encoder_weights, monkeypatch, tmp_path):
    folder = tmp_path / "model" / "snapshots" / "revision"
    (folder / "onnx").mkdir(parents=True)
    shutil.copy(f"{encoder_weights}/tokenizer.json", folder)
    (folder / encoder.SOURCE.files[1]).write_bytes(b"cut short")
    monkeypatch.setattr(encoder, "fetch", lambda notify: folder)
    with pytest.raises(EncoderUnavailable, match=f"Delete {tmp_path / 'model'} "):
        Encoder().encode(["a loan"])


def test_without_onnxruntime_nothing_is_downloaded_and_the_cause_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(encoder, "fetch", pytest.fail)
    with pytest.raises(EncoderUnavailable, match="needs onnxruntime"):
        Encoder().encode(["a loan"])
