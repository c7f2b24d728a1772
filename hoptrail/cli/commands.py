"""Every command but those of `index`."""

import typer

from hoptrail.cli import asking, evaluating, fetching, serving, training

app = typer.Typer(add_completion=False)
train = typer.Typer(
    cls=training.WeightsByDefault,
    no_args_is_help=True,
    help="Fit weights, or tune the reader or the summarizer.",
)
models = typer.Typer(no_args_is_help=True, help="Prepare the pretrained models.")

app.command()(asking.ask)
app.command()(asking.search)
app.command()(serving.serve)
app.command()(serving.mcp)
app.command("eval")(evaluating.evaluate)
app.command()(evaluating.score)
app.command()(evaluating.compare)
app.command()(evaluating.probe)
train.command()(training.weights)
train.command()(training.evidence)
train.command()(training.reader)
train.command()(training.summarizer)
models.command()(fetching.fetch)
app.add_typer(train, name="train")
app.add_typer(models, name="models")
