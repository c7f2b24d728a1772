"""The pretrained models that some settings need, and their revisions."""

from hoptrail.core.addresses import is_url
from hoptrail.core.settings import EXTRACTOR, Settings
from hoptrail.reader.loading import generator_name, named_form
from hoptrail.runtime.cross_encoder import CROSS_ENCODER, CROSS_ENCODER_ADAPTER
from hoptrail.runtime.embedder import TEACHER
from hoptrail.runtime.encoder import AUTO_CHOICE, STATIC_CHOICE, lasting_choice, load_encoder, recorded_name
from hoptrail.runtime.models import Form, converted, recorded_revision, revision
from hoptrail.summarizer.summarizer import SHIPPED_ADAPTER


def prepare_models(
    settings: Settings, read: bool = True, explain: bool = True, embedder: str | None = None
) -> dict[str, str]:
    """Download and convert whatever is missing. Returns each model's revision, by its name."""

    def prepared(name: str, form: Form, backend: str = settings.backend) -> str:
        return revision(name) if backend == "torch" else recorded_revision(converted(name, form, settings))

    adapter = str(settings.weights_dir / CROSS_ENCODER_ADAPTER)
    revisions = {
        TEACHER: prepared(TEACHER, "static", "ctranslate2"),
        CROSS_ENCODER: prepared(adapter, "cross-encoder", "ctranslate2"),
    }
    converted(TEACHER, "encoder", settings)
    if embedder is not None and embedder not in (AUTO_CHOICE, STATIC_CHOICE):
        load_encoder(recorded_name(embedder), settings)
        revisions[embedder] = revision(lasting_choice(embedder))
    if read:
        revisions[EXTRACTOR] = prepared(EXTRACTOR, "extractor")
    if read and not settings.reader_model:
        revisions[generator_name(settings)] = prepared(generator_name(settings), "generator")
    if read and (own := settings.reader_model) and not is_url(own):
        revisions[own] = prepared(own, *named_form(own, settings))
    if read and explain:
        revisions["summarizer"] = prepared(str(settings.summarizer or SHIPPED_ADAPTER), "generator")
    return revisions
