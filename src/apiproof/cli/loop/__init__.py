"""`apiproof loop …`"""
