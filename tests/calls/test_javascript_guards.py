"""Which uses in JavaScript allow for the name being absent."""

import pytest

from apiproof.source.javascript.guards import is_guarded


def is_last_use_guarded(text):
    return is_guarded(text, "typescript", text.rindex("gone"))


@pytest.mark.parametrize(
    "text",
    [
        "kit.gone() // apiproof: ignore",
        "if (kit.gone) kit.gone()",
        "if (ready && kit.gone) kit.gone()",
        "if (!kit.gone) return\nkit.gone()",
        "if (typeof kit.gone === 'function') { kit.gone() }",
        "if ('gone' in kit) kit.gone()",
        "kit.gone?.()",
        "kit.gone?.size",
        "const f = kit.gone ?? other",
        "kit.fresh ? kit.fresh() : kit.gone()",
        "function f() { if (kit.fresh) return kit.fresh()\n return kit.gone() }",
        "if (kit.version < '2') { kit.gone() }",
        "try { kit.gone() } catch { kit.fresh() }",
        "try { kit.gone() } catch {}",
        "try { kit.gone() } catch (error) { console.log(error); value = 1 }",
        "assert.throws(() => kit.gone())",
        "expect(() => kit.gone()).toThrow()",
    ],
)
def test_guarded(text):
    assert is_last_use_guarded(text)


@pytest.mark.parametrize(
    "text",
    [
        "kit.gone()",
        "if (ready) { kit.gone() }",
        "if (reply.ok) { reply.gone() }",
        "if (!kit.gone()) stop()",
        "// if (kit.gone)\nkit.gone()",
        "function f() { if (kit.fresh) kit.fresh() }\nkit.gone()",
        "try { kit.gone() } finally { close() }",
        "try { kit.gone() } catch (error) {\n  console.error('failed', {\n error })\n  process.exit(1)\n}",
        "try { kit.gone() } catch (error) { throw new Error('failed') }",
        "try { kit.gone() } catch (error) { return res.status(500).json({ error }) }",
    ],
)
def test_not_guarded(text):
    assert not is_last_use_guarded(text)
