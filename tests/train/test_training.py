from hoptrail import Hoptrail


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_training_refits_every_shipped_weight_and_the_seed_decides_them(
    cli, sample_benchmark, settings, tmp_path
):
    def weights(name, *options):
        done = cli(
            "train", sample_benchmark, "--out", tmp_path / name, "--episodes", 100, "--readings", 16, *options
        )
        assert done.returncode == 0, done.stderr
        return contents(tmp_path / name)

    first = weights("first")
    assert first.keys() == {path for path in contents(settings.weights_dir) if path.parts[0] != "summarizer"}
    assert weights("again", "--workers", 2) == first
    assert weights("other", "--seed", 1) != first
    found = Hoptrail.open(weights_dir=tmp_path / "first").search(
        "Where was the composer of the opera Rusalka born?"
    )
    assert found.passages[0].title in ("Rusalka (opera)", "Antonín Dvořák")


def test_a_file_without_gold_paragraphs_is_refused(cli, tmp_path):
    (tmp_path / "test.json").write_text('[{"_id": "q", "question": "Who?"}]')
    done = cli("train", tmp_path / "test.json", "--out", tmp_path / "weights")
    assert done.returncode == 1 and "nothing to learn" in done.stderr
