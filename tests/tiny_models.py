"""Real models of a few thousand weights, built from the demo sample."""

import json


def _sentencepiece(folder, texts):
    import sentencepiece

    folder.mkdir(parents=True)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_prefix=folder / "pieces", vocab_size=400,
        model_type="bpe", character_coverage=1, minloglevel=2,
    )  # fmt: skip
    model = sentencepiece.SentencePieceProcessor(str(folder / "pieces.model"))
    return str(folder / "pieces.model"), [model.id_to_piece(n) for n in range(3, len(model))]


def _fast_tokenizer(kind, texts, marks, **settings):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *marks]
    tokenizer.train_from_iterator(
        texts, trainers.BpeTrainer(vocab_size=500, special_tokens=special)
    )
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return kind(tokenizer_object=tokenizer, **settings)


def tiny_translator(family, folder, sources, targets, steps):
    """A Marian or NLLB model that has learned these sentences by heart."""
    import torch
    import transformers as hf

    torch.manual_seed(0)
    size = {"d_model": 64, "dropout": 0.0, "max_position_embeddings": 512, "scale_embedding": True}
    for side in ("encoder", "decoder"):
        size |= {f"{side}_layers": 1, f"{side}_attention_heads": 4, f"{side}_ffn_dim": 128}
        size[f"{side}_layerdrop"] = 0.0
    if family == "marian":
        pieces, vocabulary = _sentencepiece(folder, sources + targets)
        vocabulary = ["</s>", "<unk>", ">>deu<<", ">>fra<<", *vocabulary, "<pad>"]
        (folder / "vocab.json").write_text(json.dumps({p: n for n, p in enumerate(vocabulary)}))
        tokenizer = hf.MarianTokenizer(pieces, pieces, str(folder / "vocab.json"))
        pad = len(vocabulary) - 1
        ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
        model = hf.MarianMTModel(hf.MarianConfig(vocab_size=pad + 1, **ids, **size))
        before, forced = [">>deu<<"], []
    else:
        marks = ["deu_Latn", "eng_Latn", "fra_Latn"]
        names = {
            "bos_token": "<s>",
            "eos_token": "</s>",
            "unk_token": "<unk>",
            "pad_token": "<pad>",
        }
        tokenizer = _fast_tokenizer(hf.PreTrainedTokenizerFast, sources + targets, marks, **names)
        model = hf.M2M100ForConditionalGeneration(
            hf.M2M100Config(vocab_size=len(tokenizer), **size)
        )
        before, forced = ["eng_Latn"], ["deu_Latn"]

    def batch(texts, start, padding):
        rows = [[*start, *tokenizer.tokenize(text), "</s>"] for text in texts]
        rows = [torch.tensor(tokenizer.convert_tokens_to_ids(row)) for row in rows]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding)

    pad = tokenizer.pad_token_id
    inputs, labels = batch(sources, before, pad), batch(targets, forced, -100)
    optimizer = torch.optim.Adam(model.parameters(), 4e-3)
    for _ in range(steps):
        model(inputs, attention_mask=inputs != pad, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        if family == "marian":  # Marian's decoder starts from a vector of zeros.
            model.get_input_embeddings().weight.data[pad] = 0
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def tiny_comet(folder, texts, referenced=True):
    """An untrained COMET checkpoint on a two-layer XLM-R."""
    import pytorch_lightning
    import torch
    import transformers as hf
    import yaml
    from comet.models import ReferencelessRegression, RegressionMetric

    torch.manual_seed(0)
    tokenizer = _fast_tokenizer(hf.XLMRobertaTokenizerFast, texts, [])
    tokenizer.save_pretrained(folder / "encoder")
    hf.XLMRobertaConfig(
        vocab_size=len(tokenizer), hidden_size=32, num_hidden_layers=2, num_attention_heads=2,
        intermediate_size=64, max_position_embeddings=130, initializer_range=0.5,
    ).save_pretrained(folder / "encoder")  # fmt: skip
    kind = RegressionMetric if referenced else ReferencelessRegression
    model = kind(
        pretrained_model=str(folder / "encoder"), hidden_sizes=[16], load_pretrained_weights=False
    )
    (folder / "checkpoints").mkdir()
    (folder / "hparams.yaml").write_text(yaml.dump(dict(model.hparams)))
    state = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
    state["pytorch-lightning_version"] = pytorch_lightning.__version__
    torch.save(state, folder / "checkpoints" / "model.ckpt")
    return str(folder / "checkpoints" / "model.ckpt")
