"""Each route to a product gives the plain one, whichever this processor would choose."""

import pytest
import torch

from geoclass.models import products


@pytest.mark.parametrize("has_avx512", [False, True])
@pytest.mark.parametrize("n", [5, 1024, 1031])
def test_the_outer_sum_is_a_matrix_product(n, has_avx512, monkeypatch):
    monkeypatch.setattr(products, "_HAS_AVX512", has_avx512)
    g, x = torch.randn(n, 192, generator=torch.Generator().manual_seed(0)).split([128, 64], dim=1)
    exact = (g.double().T @ x.double()).float()
    torch.testing.assert_close(products.outer_sum(g, x), exact, atol=1e-3, rtol=0)
