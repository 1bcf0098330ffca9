create table price (
  tenant varchar(100),
  product varchar(100),
  cents integer not null check (cents > 0),
  primary key (tenant, product)
);

insert into price values ('north', 'tea', 400), ('north', 'jam', 600), ('south', 'tea', 500);
