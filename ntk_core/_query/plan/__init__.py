"""Which legs, how many candidates, what runs in Milvus and what here?"""
